import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Request } from '../../lib/messages/requests';
import type { ProviderInfo } from '../../lib/messages/views';
import type { Attempt } from '../shared/use-attempt';

export interface InboxTools {
  providers: ProviderInfo[];
  /** A failure of any of these three shows at the foot of the inbox. */
  attempt: Attempt;
  act(request: Request): void;
  open(key: string): void;
}

export const InboxContext = createContext<InboxTools | null>(null);

export function useInbox(): InboxTools {
  const tools = useContext(InboxContext);
  if (!tools) throw new Error('useInbox was called outside the inbox');
  return tools;
}
