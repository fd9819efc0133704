import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const VENVS = fileURLToPath(new URL('../.cache/venvs', import.meta.url));

/** Makes or reuses the virtual environment `.cache/venvs/NAME`, and returns its `bin` folder. */
export function pythonEnv(name: string, requirements: string[]): string {
  mkdirSync(VENVS, { recursive: true });
  const folder = join(realpathSync(VENVS), name);
  const bin = join(folder, 'bin');
  const python = join(bin, 'python');
  // Written last, so a half-finished install has none. It names the folder because a moved venv is broken.
  const receiptPath = join(folder, 'installed.json');
  const receipt = JSON.stringify({ folder, requirements });
  if (existsSync(python) && existsSync(receiptPath) && readFileSync(receiptPath, 'utf8') === receipt) return bin;

  console.error(`Installing ${requirements.join(', ')} into ${folder}`);
  rmSync(receiptPath, { force: true });
  run('python3', ['-m', 'venv', '--clear', folder], 'Install Python 3 with its venv module (python3-venv on Debian).');
  const install = ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', ...requirements];
  run(python, install, "See pip's message above.");
  writeFileSync(receiptPath, receipt);
  return bin;
}

function run(command: string, args: string[], remedy: string): void {
  try {
    // Output goes to stderr, leaving stdout to the caller's results.
    execFileSync(command, args, { stdio: ['ignore', 2, 2] });
  } catch (cause) {
    throw new Error(`${command} ${args.join(' ')} failed. ${remedy}`, { cause });
  }
}
