import { showBadge } from './badge';
import { notifications } from './notification';
import { keepComputerAwake } from './power';
import { push } from './push';
import { playSound } from './sound';
import { translate } from './translate';
import type { Channels } from './types';

export const channels: Channels = { translate, notifications, playSound, showBadge, push, keepComputerAwake };
