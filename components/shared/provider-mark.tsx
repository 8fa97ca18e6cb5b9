import type { VNode } from 'preact';
import type { ProviderInfo } from '../../lib/messages/views';

/** Decoration beside a provider's name, so it is drawn by CSS and stays out of the text. */
export function ProviderMark({ provider }: { provider: ProviderInfo | undefined }): VNode | null {
  if (!provider) return null;
  return (
    <span class="mark" aria-hidden="true" data-text={provider.mark.text} style={{ background: provider.mark.color }} />
  );
}

export function ProviderList({ providers }: { providers: ProviderInfo[] }): VNode {
  return (
    <ul class="provider-list">
      {providers.map((provider) => (
        <li key={provider.id}>
          <ProviderMark provider={provider} />
          {provider.name}
        </li>
      ))}
    </ul>
  );
}
