import type { ComponentChildren, VNode } from 'preact';
import { Icon } from '../shared/icon';

interface BannerProps {
  text: string;
  warning?: boolean;
  /** What the user can do about it. */
  children?: ComponentChildren;
}

export function Banner({ text, warning = false, children }: BannerProps): VNode {
  return (
    <div class="banner" data-warning={warning}>
      <Icon name={warning ? 'warning' : 'info'} />
      <p role="status">{text}</p>
      {children}
    </div>
  );
}
