import { z } from 'zod';
import { type Conversion, converter, oneInput, refuse } from './conversion.ts';
import { ident, literal } from './sql-text.ts';

const OPERATORS = { EQ: '=', LT: '<', GT: '>', LTE: '<=', GTE: '>=' };
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/;
const INTEGER = /^-?\d+$/;
const DEFAULT_GROUP = 'default_group';

const Value = z.strictObject({
  Type: z.enum(['COLUMNEXTRACTED', 'CONSTANT']),
  Value: z.array(z.string()).default([]),
});

const Expression = z.strictObject({
  Operation: z.enum(['EQ', 'LT', 'GT', 'LTE', 'GTE', 'REGEX', 'ISNULL']),
  Negated: z.boolean().default(false),
  Values: z.array(Value).min(1).max(2),
});
type Expression = z.infer<typeof Expression>;

const conditions = {
  LogicalOperator: z.enum(['AND', 'OR']).default('AND'),
  Filters: z.array(Expression).default([]),
};
type Conditions = z.output<z.ZodObject<typeof conditions>>;

/** Quoted, with each step into a struct. */
export const columnSql = (path: string[], job: Conversion): string =>
  path.length === 1 || path[0] === ''
    ? ident(job.column(path))
    : path.map((step) => ident(job.column([step]))).join('.');

/** Studio's form has the column on the left, in whichever order the two are stored. */
function testOf({ Operation, Values }: Expression, job: Conversion): string {
  const [column, other] = Values.filter(({ Type }) => Type === 'COLUMNEXTRACTED').map(({ Value }) =>
    columnSql(Value, job),
  );
  const [constant, more] = Values.find(({ Type }) => Type === 'CONSTANT')?.Value ?? [];
  if (!column) refuse('One of its conditions names no column.');
  if (Operation === 'ISNULL') return `${column} is null`;
  if (more !== undefined) refuse('One of its conditions has several constants. Give each its own condition.');
  if (Operation !== 'REGEX' && other) return `${column} ${OPERATORS[Operation]} ${other}`;
  if (constant === undefined) refuse(`Its ${Operation} condition on ${column} has no constant.`);
  // Glue calls Python's re.match, which is tied to the start of the text but not to its end.
  if (Operation === 'REGEX') return `regexp_matches(${column}::varchar, ${literal(`^(?:${constant})`)})`;
  // In quotes an integer still equals its number, and is compared with text as text: 1234 is not "01234".
  const isNumber = NUMBER.test(constant) && !(Operation === 'EQ' && INTEGER.test(constant));
  return `${column} ${OPERATORS[Operation]} ${isNumber ? constant : literal(constant)}`;
}

/**
 * Glue's test is Python's: a null is unequal to everything, but a row that lacks the field is dropped. JSON mostly leaves
 * a null out, and Mastic cannot tell the two apart, so there the row is dropped.
 */
function nullsAreUnequal(input: string, job: Conversion): boolean {
  const areJson = job
    .sourcesOf(input)
    .map(({ table, settings }) =>
      table ? job.catalog.find(({ name }) => name === table)?.isJson : settings?.format === 'json',
    );
  if (areJson.every((isJson) => isJson === false)) return true;
  job.note('Its != drops rows with a null, as Glue drops JSON that lacks the field. To keep them, add an ISNULL.');
  return false;
}

function conditionOf({ Filters, LogicalOperator }: Conditions, input: string, job: Conversion): string {
  if (Filters.length === 0) refuse('It has no condition. Add one, or remove it.');
  const tests = Filters.map((filter) => {
    const test = testOf(filter, job);
    if (!filter.Negated) return test;
    return filter.Operation === 'EQ' && nullsAreUnequal(input, job) ? `(${test}) is not true` : `not (${test})`;
  });
  return tests.join(` ${LogicalOperator.toLowerCase()} `);
}

export const Filter = converter({ Inputs: oneInput, ...conditions }, (node, job) => {
  const input = job.input(node.Inputs[0]);
  return job.add({ kind: 'filter', input, where: conditionOf(node, input, job) });
});

export const Route = converter(
  { Inputs: oneInput, GroupFiltersList: z.array(z.strictObject({ GroupName: z.string(), ...conditions })) },
  ({ Inputs, GroupFiltersList }, job) => {
    const input = job.input(Inputs[0]);
    const listsDefault = GroupFiltersList.some(({ GroupName }) => GroupName === DEFAULT_GROUP);
    const names = [...GroupFiltersList.map(({ GroupName }) => GroupName), ...(listsDefault ? [] : [DEFAULT_GROUP])];
    const routes = GroupFiltersList.flatMap((group, index) =>
      group.GroupName === DEFAULT_GROUP && group.Filters.length === 0
        ? []
        : [[`group_${index + 1}`, conditionOf(group, input, job)] as const],
    );
    const router = job.add({ kind: 'route', input, routes: Object.fromEntries(routes), otherwise: DEFAULT_GROUP });
    return {
      // Studio names each SelectFromCollection after its group.
      collection({ name, index }) {
        const place = names.includes(name) ? names.indexOf(name) : index;
        if (place >= names.length) refuse(`Its input has no group ${index}. The groups are ${names.join(', ')}.`);
        return () => `${router}.${routes.find(([route]) => route === `group_${place + 1}`)?.[0] ?? DEFAULT_GROUP}`;
      },
    };
  },
);
