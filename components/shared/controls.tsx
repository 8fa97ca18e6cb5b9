import type { ComponentChildren, VNode } from 'preact';

interface ButtonProps {
  look?: 'primary' | 'danger' | 'link';
  /** A fuller name, where several buttons read the same. */
  label?: string;
  /** The keys that press it, as `aria-keyshortcuts` writes them. */
  shortcut?: string;
  /** Without it the button submits its form. */
  onClick?(): void;
  children: ComponentChildren;
}

export function Button({ look, label, shortcut, onClick, children }: ButtonProps): VNode {
  return (
    <button
      type={onClick ? 'button' : 'submit'}
      class="button"
      data-look={look}
      aria-label={label}
      aria-keyshortcuts={shortcut}
      title={shortcut}
      onClick={onClick}
    >
      {children}
    </button>
  );
}

export function ErrorText({ id, children }: { id?: string; children: string | null | false }): VNode | null {
  if (!children) return null;
  return (
    <p id={id} class="error" role="alert">
      {children}
    </p>
  );
}
