import type { HTMLAttributes } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Row } from '../../lib/messages/views';
import { holdLayout, layOut, type Slot } from './layout';

/** Lays rows out, but moves none while the pointer or the keyboard is in the element that gets the handlers. */
export function useHeldLayout(rows: Row[]): [slots: Slot[], handlers: HTMLAttributes<HTMLUListElement>] {
  const [pointing, setPointing] = useState(false);
  const [keying, setKeying] = useState(false);
  const shown = useRef<Slot[]>([]);
  const held = (pointing || keying) && shown.current.length > 0;
  shown.current = held ? holdLayout(shown.current, rows) : layOut(rows);
  return [
    shown.current,
    {
      onPointerMove: () => setPointing(true),
      onPointerLeave: () => setPointing(false),
      onFocusIn: ({ target }) => setKeying(target instanceof Element && target.matches(':focus-visible')),
      onFocusOut: () => setKeying(false),
    },
  ];
}
