#!/usr/bin/env node
import { CommanderError } from 'commander';
import { MasticError, UsageError } from '#core/errors.ts';
import { printable } from './output/printable.ts';
import { buildProgram } from './program.ts';

// A reader that has seen enough, such as `head`, must not interrupt a load.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const { code, syscall, message, stack } = error as NodeJS.ErrnoException;
  if (code === 'EPIPE') return 0;
  // A stack trace helps with a fault of Mastic's, but not with a full disk or a wrong name.
  const text = error instanceof MasticError || syscall ? message : (stack ?? String(error));
  process.stderr.write(`${text.split('\n').map(printable).join('\n')}\n`);
  return error instanceof UsageError ? 2 : 1;
}

try {
  await buildProgram().parseAsync();
} catch (error) {
  process.exitCode = exitCodeFor(error);
}
