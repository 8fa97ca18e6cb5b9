import { type ComponentChildren, createContext, type VNode } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import { UNIT_MS } from './time';

const Tick = createContext(0);

/** One timer for the page. Each second it redraws only the components that call `useNow`. */
export function Clock({ children }: { children: ComponentChildren }): VNode {
  const [tick, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick((count) => count + 1), UNIT_MS.second);
    return () => clearInterval(timer);
  }, []);
  return <Tick.Provider value={tick}>{children}</Tick.Provider>;
}

export function useNow(): number {
  useContext(Tick);
  return Date.now();
}
