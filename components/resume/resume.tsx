/** Shown when a session is opened and there is no exact way to its terminal. */
import type { VNode } from 'preact';
import type { Directions, SessionRef } from '../../lib/messages/companion';
import { ErrorText } from '../shared/controls';
import { t } from '../shared/text';
import { useLive } from '../shared/use-live';
import { Command } from './command';
import './resume.css';

function Steps({ folder, command, live }: Directions): VNode {
  return (
    <>
      <p>{t(live ? 'resume_live' : 'resume_ended')}</p>
      {folder !== null && (
        <div>
          <h2>{t('resume_folder')}</h2>
          <p>{folder}</p>
        </div>
      )}
      {command !== null && (
        <div>
          <h2>{t('resume_command')}</h2>
          <Command>{command}</Command>
        </div>
      )}
    </>
  );
}

export function Resume({ provider, thread }: SessionRef): VNode {
  const { answer: snapshot } = useLive({ type: 'snapshot' });
  const { answer, failed } = useLive({ type: 'agents.directions', provider, thread });
  const row = snapshot?.threads.find((each) => each.provider === provider && each.threadId === thread);
  const agent = snapshot?.providers.find(({ id }) => id === provider)?.name ?? provider;
  return (
    <main class="resume">
      <header>
        <h1>{row?.title ?? t('resume_title')}</h1>
        <p class="hint">{`${agent} · ${thread}`}</p>
      </header>
      {answer?.directions && <Steps {...answer.directions} />}
      <ErrorText>{(failed || answer?.directions === null) && t('resume_unreachable')}</ErrorText>
    </main>
  );
}
