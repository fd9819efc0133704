import { MasticError } from '#core/errors.ts';
import type { Syntax } from './parse.ts';
import type { Scope } from './scope.ts';

/** An allow-list of constructs by name: the shape of each, and its translation. */
export type Forms<Result> = Record<string, [RegExp, (node: Syntax, scope: Scope, ...parts: Syntax[]) => Result]>;

export function translateForm<Result>(forms: Forms<Result>, node: Syntax, scope: Scope): Result {
  for (const [name, [shape, translate]] of Object.entries(forms)) {
    if (!shape.test(node.shape)) continue;
    scope.used.add(name);
    return translate(node, scope, ...node.parts);
  }
  throw unsupportedSyntax(node);
}

export const unsupported = (what: string, remedy = 'See docs/spark-sql.md for what it has.'): MasticError =>
  new MasticError(`Mastic's Spark SQL does not have ${what}. ${remedy}`);

const LONGEST_QUOTE = 120;

export function unsupportedSyntax({ text }: Syntax): MasticError {
  const line = text.replace(/\s+/g, ' ');
  return unsupported(`this construct: ${line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE)}…` : line}`);
}

/** Refuses the first part whose rule is not listed. */
export function allowParts(node: Syntax, rules: string[]): void {
  const other = node.parts.find(({ rule }) => !rules.includes(rule));
  if (other) throw unsupportedSyntax(other);
}
