/** The browser's native messaging, with the test speaking for the companion. */
import { PROTOCOL_VERSION } from '../../../lib/messages/companion';
import type { CompanionPlatform, NativePort, PortListener } from '../../../lib/sources/agents/platform';

export class FakeCompanion implements CompanionPlatform {
  isPermitted = true;
  canConnect = true;
  idle: 'active' | 'idle' | 'locked' = 'active';
  wakePeriod: number | null = null;
  connections = 0;
  port: PortListener | null = null;
  // biome-ignore lint/suspicious/noExplicitAny: each test knows which message it looks for
  readonly received: any[] = [];
  readonly directionsShown: object[] = [];
  check = () => {};
  private sequence = 0;

  hasPermission = async () => this.isPermitted;
  idleState = async () => this.idle;
  showDirections = async (session) => void this.directionsShown.push(session);

  wakeEvery(period) {
    this.wakePeriod = period;
  }

  onCheckDue(check) {
    this.check = check;
  }

  connect(listener: PortListener): NativePort | null {
    if (!this.canConnect) return null;
    this.connections += 1;
    this.port = listener;
    return {
      send: (message) => this.received.push(message),
      close: () => {
        this.port = null;
      },
    };
  }

  last(type: string) {
    return this.received.findLast((message) => message.type === type);
  }

  say(message: unknown) {
    this.port?.onMessage(message);
  }

  greet(protocol = PROTOCOL_VERSION) {
    this.say({ type: 'hello', protocol, agents: [{ id: 'acme', name: 'Acme', status: 'watched' }] });
  }

  commit(updates: object[], front: object[] = []) {
    for (const update of updates) this.say({ type: 'update', ...update });
    this.sequence += 1;
    this.say({ type: 'commit', sequence: this.sequence, inStepAt: Date.now(), front });
  }

  exit(error = 'Native host has exited.') {
    this.port?.onClose(error);
  }
}
