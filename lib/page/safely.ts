/** Runs our own work, whose faults must not show as errors of the page's. */
export function safely<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
