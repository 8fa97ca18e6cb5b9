import type { VNode } from 'preact';

const CIRCLE = 'M8 1.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13Z';
const BELL = 'M3 11.5h10l-1.2-2V6.3a3.8 3.8 0 0 0-7.6 0v3.2ZM6.8 14h2.4';

/** Strokes on a 16-unit grid. Each state has an outline of its own, so none is told by colour alone. */
const PATHS = {
  inactive: 'M5 8h6',
  running: 'M8 2a6 6 0 1 1-6 6',
  waiting_for_user:
    'M3.5 2h9A1.5 1.5 0 0 1 14 3.5v7a1.5 1.5 0 0 1-1.5 1.5H6l-4 2.5v-11A1.5 1.5 0 0 1 3.5 2ZM8 4.6v2.6M8 9.5v.01',
  completed: `${CIRCLE}M5.2 8.2l2 2 3.6-4`,
  blocked: 'M5.3 1.5h5.4l3.8 3.8v5.4l-3.8 3.8H5.3l-3.8-3.8V5.3ZM6 6l4 4M10 6l-4 4',
  stalled: 'M3.5 1.8h9M3.5 14.2h9M4.7 2v2.5L8 8l3.3-3.5V2M4.7 14v-2.5L8 8l3.3 3.5V14',
  went_quiet: `${CIRCLE}M5.2 8v.01M8 8v.01M10.8 8v.01`,
  unknown: 'M5.2 5.4a2.8 2.8 0 1 1 4.2 2.4C8.5 8.4 8 8.9 8 10M8 13v.01',
  check: 'M3 8.5l3.3 3.3L13 4.5',
  unread: 'M2 3.5h12v9H2ZM2 4l6 5 6-5',
  bell: BELL,
  muted: `${BELL}M2 2l12 12`,
  snooze: `${CIRCLE}M8 4.5V8l2.3 1.5`,
  rename: 'M2.5 13.5l.7-3.2 7.6-7.6 2.5 2.5-7.6 7.6ZM9.3 4.2l2.5 2.5',
  batch: 'M2 6l6-3.5L14 6 8 9.5ZM2 10l6 3.5 6-3.5',
  pause: 'M5.5 3.5v9M10.5 3.5v9',
  play: 'M5 3v10l8-5Z',
  panel: 'M2 3h12v10H2ZM10 3v10',
  settings: 'M2 5h7M12 5h2M2 11h2M7 11h7M10.5 3v4M5.5 9v4',
  info: `${CIRCLE}M8 7.5V11M8 5v.01`,
  warning: 'M8 2l6.5 11.5h-13ZM8 6.5v3M8 11.5v.01',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9ZM10.5 10.5l3 3',
} as const;

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true" data-icon={name}>
      <path d={PATHS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  shortcut?: string;
  onClick(): void;
}

export function IconButton({ icon, label, shortcut, onClick }: IconButtonProps): VNode {
  const title = shortcut ? `${label} (${shortcut})` : label;
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      aria-keyshortcuts={shortcut}
      title={title}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
