import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { failureText } from '../shared/text';

interface DraftOptions<Typed, Value> {
  stored: Value;
  format(value: Value): Typed;
  parse(typed: Typed): Value;
  save(value: Value): Promise<unknown>;
}

export interface Draft<Typed> {
  /** Goes on the element around all the controls that make up the value. */
  group: RefObject<HTMLDivElement | null>;
  typed: Typed;
  isUnsaved: boolean;
  error: string | null;
  edit(typed: Typed): void;
}

function isSame(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** Calls `finish` on Enter, when the focus leaves the group, and when the tab is hidden or closed. */
function useFinish(finish: () => void): RefObject<HTMLDivElement | null> {
  const group = useRef<HTMLDivElement>(null);
  const lastEdited = useRef<EventTarget>(null);

  function onKey(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.isComposing) return;
    // Enter also opens a menu. Until a choice is made there, that is what the user means by it.
    if (event.target instanceof HTMLSelectElement && event.target !== lastEdited.current) return;
    event.preventDefault();
    lastEdited.current = null;
    finish();
  }

  useLayoutEffect(() => {
    const element = group.current;
    const listening = new AbortController();
    const { signal } = listening;
    const onInput = ({ target }: Event): void => {
      lastEdited.current = target;
    };
    const onLeave = ({ relatedTarget }: FocusEvent): unknown => element?.contains(relatedTarget as Node) || finish();
    element?.addEventListener('input', onInput, { signal });
    element?.addEventListener('keydown', onKey, { signal });
    element?.addEventListener('focusout', onLeave, { signal });
    document.addEventListener('visibilitychange', finish, { signal });
    window.addEventListener('beforeunload', finish, { signal });
    return () => listening.abort();
  });
  return group;
}

/**
 * A value that is typed, perhaps in several controls. It is saved only when the user has finished, since the steps on
 * the way to it are valid values too. One that is refused stays on screen, beside the error.
 */
export function useDraft<Typed, Value>({ stored, format, parse, save }: DraftOptions<Typed, Value>): Draft<Typed> {
  const [draft, setDraft] = useState<{ typed: Typed; error: string | null } | null>(null);
  // A ref, since the last key and the event that finishes the value can both come before the next render.
  const unsaved = useRef<{ typed: Typed } | null>(null);

  // Follows a change made elsewhere, but leaves alone what is being typed, and "90 minutes" as the user put it.
  useLayoutEffect(() => {
    if (!unsaved.current) setDraft((last) => (last && isSame(parse(last.typed), stored) ? last : null));
  }, [JSON.stringify(stored)]);

  function edit(typed: Typed): void {
    unsaved.current = { typed };
    setDraft({ typed, error: null });
  }

  const group = useFinish(() => {
    if (!unsaved.current) return;
    const { typed } = unsaved.current;
    unsaved.current = null;
    setDraft({ typed, error: null });
    save(parse(typed)).catch((failure) =>
      setDraft((last) => (last?.typed === typed ? { typed, error: failureText(failure) } : last)),
    );
  });

  const { typed, error } = draft ?? { typed: format(stored), error: null };
  return { group, typed, error, isUnsaved: unsaved.current !== null, edit };
}
