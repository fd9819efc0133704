import { vi } from 'vitest';
import { runCli } from '#cli/run-cli.ts';
import { folderDriver } from './folder-driver.ts';
import { userOf } from './user.ts';

/** A user of a new lake whose commands run in this process, one at a time: far quicker than starting one for each. */
export const quickUser = () => userOf(folderDriver(), runInProcess);

async function runInProcess(args) {
  const output = { stdout: '', stderr: '' };
  const spies = ['stdout', 'stderr'].map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text, ...rest) => {
      output[name] += text;
      rest.find((argument) => typeof argument === 'function')?.();
      return true;
    }),
  );
  try {
    await runCli(args);
    return { code: process.exitCode ?? 0, ...output };
  } finally {
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
  }
}
