import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Git ignores this folder, which holds all that the benchmarks fetch, install or remember. */
export const CACHE_FOLDER = join(ROOT, 'bench/.cache');

export const DATA_FOLDER = join(CACHE_FOLDER, 'data');
