import { useEffect, useState } from 'preact/hooks';

const SCREENFUL = 12;
const BATCH = 50;

/** An effect is not enough: Preact runs it without waiting for a frame that is slow to come. */
function afterPaint(work: () => void): void {
  if (document.hidden) setTimeout(work);
  else requestAnimationFrame(() => setTimeout(work));
}

/** How many of a list's items to draw: a screenful at first, then a batch more after each paint. */
export function useDrawnCount(total: number): number {
  const [count, setCount] = useState(SCREENFUL);
  useEffect(() => {
    if (count < total) afterPaint(() => setCount((drawn) => Math.max(drawn, count + BATCH)));
  }, [count, total]);
  return count;
}
