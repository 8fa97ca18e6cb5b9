/** How a thread is named and reached, for alerts and views. */
import { isProvisional } from '../messages/signals';
import type { ThreadIdentity } from '../messages/views';
import { agentById } from '../providers/agents';
import { siteById } from '../providers/registry';
import { NO_ORIGIN, type ThreadRecord } from './record';

export function identityOf(
  record: Pick<ThreadRecord, 'key' | 'provider' | 'origin' | 'threadId' | 'path' | 'title' | 'name' | 'project'>,
): ThreadIdentity {
  const { key, provider, origin, title, project = null } = record;
  const site = siteById(provider);
  const threadId = isProvisional(record.threadId) ? null : record.threadId;
  const url = origin === NO_ORIGIN ? null : origin + record.path;
  const name = site?.kind === 'generic' ? new URL(origin).host : ((site ?? agentById(provider))?.name ?? provider);
  return {
    key,
    provider,
    providerName: (threadId && site?.productName?.(threadId)) || name,
    site: origin,
    threadId,
    title: record.name ?? title,
    originalTitle: title,
    project,
    url,
    account: (url && site?.account?.(new URL(url))) ?? null,
  };
}
