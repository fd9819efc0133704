import { z } from 'zod';
import { DefinitionName, texts } from '../definitions/fields.ts';
import { withShortForm } from '../definitions/short-forms.ts';
import { byName, columnList, input } from '../graph/fields.ts';

export const SENSITIVE_TYPES = ['email', 'phone', 'card', 'iban', 'ssn', 'ip', 'awsKey'] as const;
export type SensitiveType = (typeof SENSITIVE_TYPES)[number];

export const REDACTED = '*******';

export const Action = z.enum(['redact', 'partial', 'hash']);
export type Action = z.infer<typeof Action>;

const policyFields = {
  find: texts
    .pipe(z.array(z.enum(SENSITIVE_TYPES)))
    .optional()
    .describe('The built-in types to look for. By default, all.'),
  patterns: byName(z.string()).optional().describe('More types to look for, each with a regular expression (RE2).'),
  columns: columnList.optional().describe('The columns to search. By default, all.'),
  except: columnList.optional().describe('Columns to leave as they are.'),
  whole: columnList.optional().describe('Columns whose every value is masked, whatever it holds. They become text.'),
  action: Action.optional().describe('What becomes of a match. By default, redact.'),
  actions: byName(Action).optional().describe('Another action for some types, or for columns in whole.'),
  key: z.string().optional().describe('The name of the secret that hash uses.'),
};

const Policy = z.strictObject(policyFields);
export type Policy = z.infer<typeof Policy>;

/** The table setting. `true` stands for the defaults, and a list for `find`. */
export const MaskSetting = withShortForm(
  z.union([z.literal(true), z.array(z.string())]),
  (value) => (value === true ? {} : Array.isArray(value) ? { find: value } : value),
  Policy,
);

export const MaskNode = z
  .strictObject({
    kind: z.literal('mask'),
    input,
    ...policyFields,
    action: z
      .enum([...Action.options, 'report'])
      .optional()
      .describe('What becomes of a match. By default, redact; report changes nothing.'),
    redactWith: z.string().optional().describe(`The text that redact puts in. By default, ${REDACTED}.`),
    keep: z
      .strictObject({ first: z.int().min(0).default(0), last: z.int().min(0).default(0) })
      .optional()
      .describe('How many characters partial leaves at each end. Each of the others becomes *.'),
    report: DefinitionName.optional().describe(
      'A new column for the types found in each column. With action: report, findings.',
    ),
    per: z
      .enum(['cell', 'column'])
      .optional()
      .describe('Mask each match (the default), or all of each column that has enough.'),
    threshold: z
      .number()
      .gt(0)
      .max(1)
      .optional()
      .describe("For per: column, the share of a column's values that must hold a match. By default, 0.1."),
  })
  .describe('Finds sensitive values, and masks or reports them.');
export type MaskNode = z.infer<typeof MaskNode>;

/** What a node and the setting have in common. */
export type Search = Omit<Policy, 'action'> & Pick<MaskNode, 'action' | 'redactWith' | 'keep'>;

export const usesHash = ({ action, actions = {} }: Search): boolean =>
  [action, ...Object.values(actions)].includes('hash');
