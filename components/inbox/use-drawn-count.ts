import { useEffect, useState } from 'preact/hooks';

const SCREENFUL = 12;
const BATCH = 100;

/** How many of a list's items to draw: a screenful at first, then a batch more after each paint. */
export function useDrawnCount(total: number): number {
  const [count, setCount] = useState(SCREENFUL);
  useEffect(() => {
    if (count < total) setCount(count + BATCH);
  }, [count, total]);
  return count;
}
