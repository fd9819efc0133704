import { spawnSync } from 'node:child_process';

/** Use as `describe.skipIf(!hasPython)('… (needs Python 3)', …)`. */
export const hasPython = spawnSync('python3', ['-c', 'import venv, ensurepip']).status === 0;

if (!hasPython && process.env.CI) throw new Error('The AWS tests need Python 3 with its venv module.');
