import type { ComponentChildren, VNode } from 'preact';
import type { ControlProps } from './field';

export function Form({ onSubmit, children }: { onSubmit(): void; children: ComponentChildren }): VNode {
  function submit(event: Event): void {
    event.preventDefault();
    onSubmit();
  }
  return <form onSubmit={submit}>{children}</form>;
}

interface AddressProps extends ControlProps {
  placeholder: string;
  value: string;
  onEdit(value: string): void;
}

export function Address({ onEdit, ...input }: AddressProps): VNode {
  return (
    <input
      {...input}
      class="wide"
      autocomplete="off"
      inputMode="url"
      spellcheck={false}
      onInput={(event) => onEdit(event.currentTarget.value)}
    />
  );
}
