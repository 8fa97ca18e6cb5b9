import { useState } from 'preact/hooks';
import { failureText } from './text';

/** Runs the work at once, so that it is still within the user's gesture, and keeps what went wrong for display. */
export type Attempt = (work: () => Promise<unknown>) => Promise<void>;

export function useAttempt(): [attempt: Attempt, error: string | null] {
  const [error, setError] = useState<string | null>(null);
  const attempt: Attempt = async (work) => {
    setError(null);
    try {
      await work();
    } catch (failure) {
      setError(failureText(failure));
    }
  };
  return [attempt, error];
}
