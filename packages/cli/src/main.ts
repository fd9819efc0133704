#!/usr/bin/env node
import { runCli } from './run-cli.ts';

// A reader that has seen enough, such as `head`, must not interrupt a load.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

await runCli(process.argv.slice(2));
