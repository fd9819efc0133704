import { createInterface } from 'node:readline';
import { MasticError } from '#core/errors.ts';
import { describeError } from '#engine/functions/child/failures.ts';
import type { Session } from '../../session.ts';
import { note } from '../../terminal.ts';
import { Interpreter } from './interpreter.ts';
import { Statements } from './statements.ts';

const PROMPTS = { first: 'mastic> ', more: '   ...> ' };

/** Runs statements from stdin until it ends, and says whether all of them succeeded. */
export async function runShell(session: Session, jobArguments: Record<string, string>): Promise<boolean> {
  const interpreter = new Interpreter(session, jobArguments);
  const statements = new Statements();
  const terminal = process.stdin.isTTY === true;
  const input = createInterface({ input: process.stdin, output: terminal ? process.stderr : undefined, terminal });
  let succeeded = true;
  let isOpen = terminal;

  function report(error: unknown): void {
    succeeded = false;
    note(...(error instanceof MasticError ? error.message : describeError(error)).split('\n'));
  }

  function prompt(): void {
    if (!isOpen) return;
    process.stdin.setRawMode(true);
    input.setPrompt(statements.isPending ? PROMPTS.more : PROMPTS.first);
    input.prompt(true);
  }

  async function take(line?: string): Promise<void> {
    const statement = await statements.add(line);
    if (!statement) return;
    // While a statement runs, Ctrl-C must be a signal again: only that reaches an endless loop.
    if (isOpen) process.stdin.setRawMode(false);
    await interpreter.run(statement);
  }

  input.on('close', () => {
    isOpen = false;
  });
  input.on('SIGINT', () => {
    statements.discard();
    input.write('', { ctrl: true, name: 'e' });
    input.write('', { ctrl: true, name: 'u' });
    prompt();
  });
  process.on('uncaughtException', report);
  if (terminal) note('Type SQL ending in ; or TypeScript. .help shows how, and .exit leaves.');
  prompt();
  for await (const line of input) {
    if (line.trim() === '.exit') break;
    await take(line).catch(report);
    prompt();
  }
  input.close();
  if (terminal) note('');
  else await take().catch(report);
  return succeeded;
}
