import { linux } from './linux';
import { portable } from './portable';
import type { ProcessTable } from './types';

export const processTable: ProcessTable = process.platform === 'linux' ? linux : portable;
