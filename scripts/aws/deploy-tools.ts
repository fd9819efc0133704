import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const STACKS = join(ROOT, 'stacks');

const ENTRY_POINTS = { sst: 'sst/cli/sst.js', cdk: 'aws-cdk/bin/cdk' };

/** The script that Node runs for a tool. It must run in `STACKS`, where SST then finds the CDK. */
export const toolScript = (tool: keyof typeof ENTRY_POINTS): string => join(STACKS, 'node_modules', ENTRY_POINTS[tool]);

/** Installs SST and the CDK, unless those of the present lockfile are there. */
export function installDeployTools(): void {
  const lockfile = readFileSync(join(STACKS, 'package-lock.json'), 'utf8');
  const receipt = join(STACKS, 'node_modules', '.installed-lockfile');
  if (existsSync(receipt) && readFileSync(receipt, 'utf8') === lockfile) return;
  console.error('Installing SST and the CDK into stacks/node_modules (about 900 MB, once)');
  execFileSync('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'], {
    cwd: STACKS,
    stdio: ['ignore', 2, 2],
    shell: process.platform === 'win32',
  });
  writeFileSync(receipt, lockfile);
}
