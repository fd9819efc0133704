import { z } from 'zod';
import { texts } from '../definitions/fields.ts';
import { withShortForm } from '../definitions/short-forms.ts';

export const input = z.string().describe('The node to read, or node.route for one output of a route node.');

export const columnList = texts.refine((names) => names.length > 0, 'name at least one column');

/** A mapping from names. Zod would leave out `__proto__` without a word. */
export const byName = <Value extends z.ZodType>(value: Value) =>
  z.preprocess(
    (entries, context) => {
      if (Object.hasOwn(Object(entries), '__proto__')) context.addIssue('write __proto__ as proto, which matches it');
      return entries;
    },
    z.record(z.string(), value).refine((entries) => Object.keys(entries).length > 0, 'give at least one entry'),
  );

/** SQL. YAML reads one such as `1` or `true` as a value, which is the same SQL. */
export const expression = withShortForm(
  z.union([z.boolean(), z.int()]),
  (value) => (typeof value === 'boolean' || Number.isSafeInteger(value) ? String(value) : value),
  z.string(),
);

export const dialect = z.enum(['duckdb', 'spark']).optional().describe("Whose SQL this is. By default, DuckDB's.");

export const scalar = z.union([z.string(), z.number(), z.boolean()]);
