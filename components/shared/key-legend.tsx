import type { VNode } from 'preact';
import { type MessageKey, t } from './text';

const KEYS: Record<string, MessageKey> = {
  '↑↓': 'key_move',
  '↵': 'key_open',
  E: 'key_seen',
  U: 'key_unread',
  S: 'key_snooze',
  M: 'key_mute',
  R: 'key_rename',
  W: 'key_why',
  Z: 'key_undo',
};

export function KeyLegend(): VNode {
  return (
    <p class="key-legend">
      {Object.entries(KEYS).map(([key, action]) => (
        <span key={key}>
          <kbd>{key}</kbd> {t(action)}
        </span>
      ))}
    </p>
  );
}
