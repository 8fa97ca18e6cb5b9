import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { RefusedError, send } from '../../lib/messages/client';
import type { AddedSite, ProviderInfo, Snapshot } from '../../lib/messages/views';
import { parseSiteAddress } from '../../lib/settings/site-address';
import { watchSite } from '../shared/access';
import { Button, ErrorText } from '../shared/controls';
import { ProviderList, ProviderMark } from '../shared/provider-mark';
import { builtIn, isBuiltIn, providerById } from '../shared/providers';
import { t } from '../shared/text';
import { useAttempt } from '../shared/use-attempt';
import { Card, Field, Select } from './field';
import { Address, Form } from './form';

function Site({ site: { origin, provider, granted }, product }: { site: AddedSite; product?: ProviderInfo }): VNode {
  const [attempt, error] = useAttempt();
  return (
    <li class="field">
      <ProviderMark provider={product} />
      <div class="field-text">
        <p>{origin}</p>
        <div class="field-notes">
          <p
            class={granted ? 'hint' : 'error'}
          >{`${product?.name ?? provider} · ${t(granted ? 'site_granted' : 'site_revoked')}`}</p>
          <ErrorText>{error}</ErrorText>
        </div>
      </div>
      {!granted && (
        <Button look="primary" onClick={() => attempt(() => watchSite(origin, provider))}>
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
    if (provider === '') throw new RefusedError(t('site_problem_provider'));
    await watchSite(address.origin, provider);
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
              nameOf={(id) => providerById(providers, id)?.name ?? t('site_product')}
              onChoose={setProvider}
            />
            <Button look="primary">{t('site_add')}</Button>
          </>
        )}
      </Field>
    </Form>
  );
}

export function Sites({ snapshot: { providers, sites } }: { snapshot: Snapshot }): VNode {
  return (
    <>
      <Card label={t('options_self_hosted')} hint={t('options_self_hosted_hint')}>
        {sites.length > 0 && (
          <ul>
            {sites.map((site) => (
              <Site key={site.origin} site={site} product={providerById(providers, site.provider)} />
            ))}
          </ul>
        )}
        <AddSite providers={providers} />
      </Card>
      <Card label={t('options_built_in')}>
        <ProviderList providers={builtIn(providers)} />
      </Card>
    </>
  );
}
