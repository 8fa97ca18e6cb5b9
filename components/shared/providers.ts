import type { ProviderInfo } from '../../lib/messages/views';
import { t } from './text';

/** Every other name is a product's, and is not translated. */
export function providerName({ kind, name }: ProviderInfo): string {
  return kind === 'generic' ? t('provider_generic') : name;
}

export function builtIn(providers: ProviderInfo[]): ProviderInfo[] {
  return providers.filter((provider) => provider.kind === 'hosted');
}

export function providerById(providers: ProviderInfo[], id: string): ProviderInfo | undefined {
  return providers.find((provider) => provider.id === id);
}

export function isBuiltIn(providers: ProviderInfo[], origin: string): boolean {
  return providers.some(({ hosts }) => hosts.includes(new URL(origin).host));
}

/** A tool that reports through the companion under a name of its own choosing. */
export function unlistedProvider(id: string): ProviderInfo {
  return { id, name: id, kind: 'agent', mark: { text: id.slice(0, 2), color: '#5f6170' }, hosts: [] };
}
