import { spawnSync } from 'node:child_process';
import { installDeployTools, ROOT } from './deploy-tools.ts';

// The root's type check leaves stacks/ out, since its types come with the deploy tools.
installDeployTools();
process.exitCode = spawnSync('npx tsc --project stacks', { cwd: ROOT, stdio: 'inherit', shell: true }).status ?? 1;
