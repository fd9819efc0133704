import { z } from 'zod';
import type { JobNode } from '#core/graph/job-nodes.ts';
import { type Conversion, converter, inert, oneInput, readOptions, refuse } from './conversion.ts';
import { ident, literal, sparkIdent, sparkLiteral } from './sql-text.ts';

/** Where AWS keeps the transforms that come with Studio. Any other file is a user's own Python. */
const AWS_TRANSFORMS = /^s3:\/\/aws-glue-studio-transforms-[^/]+\/gs_\w+\.py$/;

type BuiltIn = (parameters: unknown, input: string, job: Conversion) => string;

const builtIn =
  <Shape extends z.ZodRawShape>(
    shape: Shape,
    convert: (parameters: z.output<z.ZodObject<Shape>>, input: string) => JobNode,
  ): BuiltIn =>
  (parameters, input, job) =>
    job.add(convert(readOptions(z.strictObject(shape), parameters), input));

const namesIn = (list: string): string[] => list.split(',').map((name) => name.trim());

const derive = (input: string, columns: Record<string, string>): JobNode => ({
  kind: 'derive',
  dialect: 'spark',
  input,
  columns,
});

const text = z.string();
const flag = z.stringbool().default(false);

const BUILT_IN = new Map<string, BuiltIn>(
  Object.entries({
    gs_derived: builtIn({ colName: text, expr: text }, ({ colName, expr }, input) =>
      derive(input, { [colName]: expr }),
    ),

    gs_split: builtIn({ colName: text, pattern: text, newColName: text.optional() }, (given, input) =>
      derive(input, {
        [given.newColName ?? given.colName]: `split(${sparkIdent(given.colName)}, ${sparkLiteral(given.pattern)})`,
      }),
    ),

    gs_array_to_cols: builtIn({ colName: text, colList: text }, ({ colName, colList }, input) =>
      derive(input, Object.fromEntries(namesIn(colList).map((name, n) => [name, `${sparkIdent(colName)}[${n}]`]))),
    ),

    gs_format_timestamp: builtIn({ colName: text, dateFormat: text, newColName: text.optional() }, (given, input) =>
      given.dateFormat.includes('%')
        ? {
            kind: 'derive',
            input,
            columns: {
              [given.newColName ?? given.colName]: `strftime(${ident(given.colName)}, ${literal(given.dateFormat)})`,
            },
          }
        : refuse("Its dateFormat must be Python's, such as %Y-%m-%d."),
    ),

    gs_uuid: builtIn({ colName: text.default('uuid') }, ({ colName }, input) => ({
      kind: 'derive',
      input,
      columns: { [colName]: 'uuid()::varchar' },
    })),

    gs_flatten: builtIn({ maxLevels: z.coerce.number().int().min(0).default(0) }, ({ maxLevels }, input) => ({
      kind: 'flatten',
      input,
      depth: maxLevels || undefined,
    })),

    gs_null_rows: builtIn({ extended: flag }, ({ extended }, input) =>
      extended
        ? refuse('Mastic has no equivalent of extended. Turn it off.')
        : { kind: 'dropNulls', input, when: 'all' },
    ),

    gs_repartition(_, input, job) {
      job.note('It is left out: Mastic sizes its own tasks and files.');
      return input;
    },
  } satisfies Record<string, BuiltIn>),
);

const Parameter = z.object({ Name: z.string(), Value: z.array(z.string()).default([]) });

export const DynamicTransform = converter(
  {
    Inputs: oneInput,
    FunctionName: z.string(),
    Path: z.string(),
    Parameters: z.array(Parameter).default([]),
    TransformName: inert,
    Version: inert,
  },
  ({ Inputs, FunctionName, Path, Parameters }, job) => {
    const convert = AWS_TRANSFORMS.test(Path) ? BUILT_IN.get(FunctionName) : undefined;
    if (!convert) refuse(`${FunctionName} is Python code, which Mastic does not run. Use a SQL node instead.`);
    const parameters = Object.fromEntries(Parameters.map(({ Name, Value }) => [Name, Value.join(',')]));
    return convert(parameters, job.input(Inputs[0]), job);
  },
);
