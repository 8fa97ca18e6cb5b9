import browser from 'webextension-polyfill';
import { PUSH_DATA_TYPES } from '../../../settings/push';
import { type Channels, PUSH_NOT_ALLOWED } from '../types';
import { deliver } from './deliver';

/** Firefox lets the user withdraw consent to sending data, but leaves it to the add-on to stop. */
async function hasConsent(): Promise<boolean> {
  return !import.meta.env.FIREFOX || browser.permissions.contains({ data_collection: [...PUSH_DATA_TYPES] });
}

export const push: Channels['push'] = async (message, destination) =>
  (await hasConsent()) ? deliver(message, destination) : PUSH_NOT_ALLOWED;
