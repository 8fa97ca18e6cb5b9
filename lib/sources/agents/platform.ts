/** What the agent source needs of the browser. */
import type { ExtensionMessage, SessionRef } from '../../messages/companion';

export interface NativePort {
  send(message: ExtensionMessage): void;
  /** `onClose` is not called for this. */
  close(): void;
}

export interface PortListener {
  onMessage(raw: unknown): void;
  /** With the browser's own words for what went wrong, if any. */
  onClose(error: string): void;
}

export interface CompanionPlatform {
  hasPermission(): Promise<boolean>;
  /** Null in a worker that was running when the permission was granted: only the next one can open a port. */
  connect(listener: PortListener): NativePort | null;
  /** Sets, or with null clears, an alarm that repeats. */
  wakeEvery(periodMs: number | null): void;
  /** Calls back at that alarm, and when the permission is granted or removed. */
  onCheckDue(check: () => void): void;
  idleState(): Promise<'active' | 'idle' | 'locked'>;
  showDirections(session: SessionRef): Promise<void>;
}
