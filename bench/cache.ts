import { fileURLToPath } from 'node:url';

/** Inputs and outputs share a disk, so that a lake can take its input by a hard link. */
export const CACHE = fileURLToPath(new URL('../.cache/bench', import.meta.url));
