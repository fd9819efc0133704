import { InvalidArgumentError } from 'commander';

export const examples = (...commands: string[]): string =>
  `\nExamples:\n${commands.map((command) => `  ${command}`).join('\n')}`;

/** For an option that may be given many times. */
export const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function wholeNumber(value: string): number {
  if (!/^\d{1,9}$/.test(value)) throw new InvalidArgumentError('Give a whole number.');
  return Number(value);
}

export const JSON_OPTION = ['--json', 'print JSON'] as const;
