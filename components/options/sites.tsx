import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { RefusedError, send } from '../../lib/messages/client';
import type { Level } from '../../lib/messages/signals';
import type { AddedSite, ProviderInfo, Snapshot } from '../../lib/messages/views';
import { parseSiteAddress } from '../../lib/settings/site-address';
import { watchSite } from '../shared/access';
import { Button, ErrorText } from '../shared/controls';
import { ProviderMark } from '../shared/provider-mark';
import { builtIn, isBuiltIn, providerById } from '../shared/providers';
import { hostOf, t } from '../shared/text';
import { useAttempt } from '../shared/use-attempt';
import { Card, Field, Select } from './field';
import { Address, Form } from './form';

function levelText(level: Level | undefined): string {
  return t(`level_${level ?? 'none'}`);
}

interface SiteProps {
  site: AddedSite;
  product?: ProviderInfo;
  level?: Level;
}

function Site({ site: { origin, provider, granted }, product, level }: SiteProps): VNode {
  const [attempt, error] = useAttempt();
  const name = product?.kind === 'generic' ? hostOf(origin) : (product?.name ?? provider);
  return (
    <li class="field">
      <ProviderMark provider={product} />
      <div class="field-text">
        <p>{origin}</p>
        <div class="field-notes">
          <p class={granted ? 'hint' : 'error'}>{`${name} · ${t(granted ? 'site_granted' : 'site_revoked')}`}</p>
          <p class="hint">{levelText(level)}</p>
          <ErrorText>{error}</ErrorText>
        </div>
      </div>
      {!granted && (
        <Button look="primary" onClick={() => attempt(() => watchSite(origin))}>
          {t('site_grant')}
        </Button>
      )}
      <Button
        label={`${t('site_remove')} ${origin}`}
        onClick={() => attempt(() => send({ type: 'site.remove', origin }))}
      >
        {t('site_remove')}
      </Button>
    </li>
  );
}

function AddSite({ providers }: { providers: ProviderInfo[] }): VNode {
  const [typed, setTyped] = useState('');
  const [provider, setProvider] = useState('');
  const [attempt, error] = useAttempt();
  const products = providers.filter(({ kind }) => kind === 'self_hosted').map(({ id }) => id);

  async function add(): Promise<void> {
    const address = parseSiteAddress(typed);
    if ('problem' in address) throw new RefusedError(t(`site_problem_${address.problem}`));
    if (isBuiltIn(providers, address.origin)) throw new RefusedError(t('site_problem_built_in'));
    await watchSite(address.origin, provider || undefined);
    setTyped('');
  }

  return (
    <Form onSubmit={() => attempt(add)}>
      <Field label={t('site_address')} error={error}>
        {(control) => (
          <>
            <Address {...control} placeholder="localhost:4096" value={typed} onEdit={setTyped} />
            <Select
              aria-label={t('site_product')}
              value={provider}
              choices={['', ...products]}
              nameOf={(id) => providerById(providers, id)?.name ?? t('site_any_product')}
              onChoose={setProvider}
            />
            <Button look="primary">{t('site_add')}</Button>
          </>
        )}
      </Field>
    </Form>
  );
}

function BuiltInSite({ provider, levels }: { provider: ProviderInfo; levels: Record<string, Level> }): VNode {
  const read = provider.hosts.filter((host) => levels[`https://${host}`]);
  return (
    <li class="field">
      <ProviderMark provider={provider} />
      <div class="field-text">
        <p>{provider.name}</p>
      </div>
      <div class="field-notes hint">
        {read.length === 0 && <p>{levelText(undefined)}</p>}
        {read.map((host) => (
          <p key={host}>{(read.length > 1 ? `${host} · ` : '') + levelText(levels[`https://${host}`])}</p>
        ))}
      </div>
    </li>
  );
}

export function Sites({ snapshot: { providers, sites, levels = {} } }: { snapshot: Snapshot }): VNode {
  return (
    <>
      <Card label={t('options_self_hosted')} hint={t('options_self_hosted_hint')}>
        {sites.length > 0 && (
          <ul>
            {sites.map((site) => (
              <Site
                key={site.origin}
                site={site}
                product={providerById(providers, site.provider)}
                level={levels[site.origin]}
              />
            ))}
          </ul>
        )}
        <AddSite providers={providers} />
      </Card>
      <Card label={t('options_built_in')}>
        <ul>
          {builtIn(providers).map((provider) => (
            <BuiltInSite key={provider.id} provider={provider} levels={levels} />
          ))}
        </ul>
      </Card>
    </>
  );
}
