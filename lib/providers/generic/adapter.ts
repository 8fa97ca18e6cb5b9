import type { Adapter } from '../types';
import { generic } from './site';

/** It understands nothing, so every turn is read at the levels below an adapter. */
export default { site: generic, traffic: () => ({}) } satisfies Adapter;
