import type { HTMLAttributes } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Row } from '../../lib/messages/views';
import { holdLayout, layOut, type Slot } from './layout';

/** A pointer this still, on a side panel whose user works elsewhere, was merely left there. */
const PARKED_AFTER_MS = 4000;
const PARKED_CHECK_MS = 1000;

/** Lays rows out, but moves none while the pointer or the keyboard is in the element that gets the handlers. */
export function useHeldLayout(rows: Row[]): [slots: Slot[], handlers: HTMLAttributes<HTMLUListElement>] {
  const [pointing, setPointing] = useState(false);
  const [keying, setKeying] = useState(false);
  const shown = useRef<Slot[]>([]);
  const movedAt = useRef(0);
  useEffect(() => {
    if (!pointing) return;
    const timer = setInterval(() => {
      if (!document.hasFocus() && Date.now() - movedAt.current >= PARKED_AFTER_MS) setPointing(false);
    }, PARKED_CHECK_MS);
    return () => clearInterval(timer);
  }, [pointing]);

  const held = (pointing || keying) && shown.current.length > 0;
  shown.current = held ? holdLayout(shown.current, rows) : layOut(rows);
  return [
    shown.current,
    {
      onPointerMove() {
        movedAt.current = Date.now();
        setPointing(true);
      },
      onPointerLeave: () => setPointing(false),
      onFocusIn: ({ target }) => setKeying(target instanceof Element && target.matches(':focus-visible')),
      onFocusOut: () => setKeying(false),
    },
  ];
}
