import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import browser, { type Permissions } from 'webextension-polyfill';
import { RefusedError, send } from '../../lib/messages/client';
import type { CompanionStatus, LinkState } from '../../lib/messages/companion';
import type { ProviderInfo, Snapshot } from '../../lib/messages/views';
import { Command } from '../resume/command';
import { Button, ErrorText } from '../shared/controls';
import { ProviderMark } from '../shared/provider-mark';
import { providerById } from '../shared/providers';
import { t } from '../shared/text';
import { useAttempt } from '../shared/use-attempt';
import { Card } from './field';
import { Toggle } from './settings';
import './agents.css';

const PERMISSION: Permissions.Permissions = { permissions: ['nativeMessaging'] };

/** The links that `turnwatch connect` mends. */
const AWAITS_COMMAND: LinkState[] = ['not_registered', 'forbidden', 'exited', 'incompatible'];
const CHECK_EVERY_MS = 2000;

async function requestPermission(): Promise<void> {
  if (!(await browser.permissions.request(PERMISSION))) throw new RefusedError(t('error_permission'));
}

function connectCommand(): string {
  // Firefox's id is in braces, which PowerShell would take for a script.
  const id = import.meta.env.FIREFOX ? `"${browser.runtime.id}"` : browser.runtime.id;
  return `turnwatch connect --extension-id ${id}`;
}

function Connection({ link }: { link: Exclude<LinkState, 'off'> }): VNode {
  const [attempt, error] = useAttempt();
  const awaitsCommand = AWAITS_COMMAND.includes(link);
  useEffect(() => {
    if (!awaitsCommand) return;
    const timer = setInterval(() => send({ type: 'agents.check' }).catch(() => {}), CHECK_EVERY_MS);
    return () => clearInterval(timer);
  }, [awaitsCommand]);

  return (
    <div class="field">
      <div class="field-text" aria-live="polite">
        <p class="agents-link" data-link={awaitsCommand || link === 'no_permission' ? 'broken' : link}>
          {t(`agents_link_${link}`)}
        </p>
        <div class="field-notes">
          <p class="hint">{t(`agents_link_${link}_hint`)}</p>
          <ErrorText>{error}</ErrorText>
        </div>
      </div>
      {link === 'no_permission' && (
        <Button look="primary" onClick={() => attempt(requestPermission)}>
          {t('agents_allow')}
        </Button>
      )}
    </div>
  );
}

function Agent({ agent, info }: { agent: CompanionStatus['agents'][number]; info?: ProviderInfo }): VNode {
  const { name, status, liveSessions } = agent;
  const isBroken = status === 'needs_setup' || status === 'bad_settings';
  return (
    <li class="field">
      <ProviderMark provider={info} />
      <div class="field-text">
        <p>{name}</p>
        <p class={`field-notes ${isBroken ? 'error' : 'hint'}`}>{t(`agents_status_${status}`, liveSessions)}</p>
      </div>
    </li>
  );
}

export function Agents({ snapshot: { companion, providers } }: { snapshot: Snapshot }): VNode {
  const { link = 'off', agents = [] } = companion ?? {};
  return (
    <Card hint={t('agents_hint')}>
      <Toggle
        path="agents.enabled"
        label={t('agents_enabled')}
        hint={t('agents_enabled_hint')}
        prepare={async (on) => (on ? requestPermission() : undefined)}
      />
      {link !== 'off' && <Connection link={link} />}
      <div class="agents-setup">
        <p>{t('agents_command')}</p>
        <Command>{connectCommand()}</Command>
        <p class="field-notes hint">{t('agents_command_hint')}</p>
      </div>
      {agents.length > 0 && (
        <ul>
          {agents.map((agent) => (
            <Agent key={agent.id} agent={agent} info={providerById(providers, agent.id)} />
          ))}
        </ul>
      )}
    </Card>
  );
}
