import type { ComponentChildren, VNode } from 'preact';
import browser from 'webextension-polyfill';
import { Button } from '../shared/controls';
import { ProviderList } from '../shared/provider-mark';
import { builtIn } from '../shared/providers';
import { NextThreadShortcut } from '../shared/shortcut';
import { TestButton } from '../shared/test-button';
import { t } from '../shared/text';
import { useLive } from '../shared/use-live';
import './welcome.css';

function Step({ title, text, children }: { title: string; text: string; children?: ComponentChildren }): VNode {
  return (
    <li class="step">
      <h2>{title}</h2>
      <p class="hint">{text}</p>
      {children}
    </li>
  );
}

export function Welcome(): VNode {
  const { answer: snapshot } = useLive({ type: 'snapshot' });
  return (
    <main class="welcome">
      <header>
        <img src="/icons/128.png" alt="" width="56" height="56" />
        <h1>{t('welcome_title')}</h1>
        <p class="hint">{t('app_description')}</p>
      </header>
      <ol>
        <Step title={t('welcome_pin')} text={t('welcome_pin_text')} />
        <Step title={t('welcome_test')} text={t('test_hidden_hint')}>
          <TestButton channel="notification">{t('test_notification')}</TestButton>
          {!import.meta.env.FIREFOX && (
            <>
              <p class="hint">{t('test_staying_hint')}</p>
              <TestButton channel="notification" kind="needs_you">
                {t('test_staying')}
              </TestButton>
            </>
          )}
        </Step>
        <Step title={t('welcome_go')} text={t('welcome_go_text')}>
          <ProviderList providers={builtIn(snapshot?.providers ?? [])} />
        </Step>
        <Step title={t('welcome_return')} text={t('welcome_return_text')}>
          <p class="cluster">
            <NextThreadShortcut />
          </p>
        </Step>
      </ol>
      <section>
        <h2>{t('welcome_privacy')}</h2>
        <p>{t('privacy_read')}</p>
        <p>{t('privacy_kept')}</p>
        <p>{t('privacy_sent')}</p>
      </section>
      <Button onClick={() => browser.runtime.openOptionsPage()}>{t('options')}</Button>
    </main>
  );
}
