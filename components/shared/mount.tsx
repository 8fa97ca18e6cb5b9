import { render, type VNode } from 'preact';
import { Clock } from './clock';
import { t } from './text';
import './theme.css';

export function mount(view: VNode): void {
  document.documentElement.lang = t('language');
  render(<Clock>{view}</Clock>, document.body);
}
