import browser from 'webextension-polyfill';
import type { Translate } from '../wording';

export const translate: Translate = (key, ...values) => browser.i18n.getMessage(key, values);
