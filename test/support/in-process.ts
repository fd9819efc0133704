import { vi } from 'vitest';
import { runCli } from '#cli/run-cli.ts';
import { folderDriver } from './folder-driver.ts';
import { userOf } from './user.ts';

/** A user whose commands run in this process, one at a time: far quicker than starting one for each. */
export const quickUser = (driver = folderDriver()) => userOf(driver, (args) => runInProcess(args, driver.env));

async function runInProcess(args, env) {
  const before = Object.keys(env).map((name) => [name, process.env[name]]);
  setVariables(Object.entries(env));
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
    setVariables(before);
    for (const spy of spies) spy.mockRestore();
  }
}

function setVariables(variables) {
  for (const [name, value] of variables) {
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
  }
}
