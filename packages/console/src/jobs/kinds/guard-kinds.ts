import { columns, type Fields, type FormsFor, input } from './fields.ts';

const does = (action: string) => (node: Fields) =>
  [node.action ?? 'redact', ...Object.values(node.actions ?? {})].includes(action);

export const GUARD_KINDS: FormsFor<'mask' | 'quality'> = {
  mask: {
    title: 'Mask',
    summary: 'Finds sensitive values, and masks or reports them.',
    icon: 'lock-private',
    fields: {
      input,
      find: { control: 'list', offer: 'sensitiveTypes', label: 'Look for', placeholder: 'All types' },
      columns: { ...columns, label: 'In columns', placeholder: 'All' },
      action: {
        control: 'choice',
        label: 'Action',
        options: { redact: 'Redact', partial: 'Hide in part', hash: 'Hash', report: 'Only report' },
        byDefault: 'redact',
      },
      redactWith: { control: 'text', label: 'Redact with', placeholder: '*******', when: does('redact') },
      keep: {
        control: 'pairs',
        label: 'Characters to leave',
        keys: { label: 'End', offer: 'ends' },
        values: { label: 'How many' },
        spelling: 'json',
        when: does('partial'),
      },
      key: { control: 'text', label: 'Name of the secret key', when: does('hash') },
      whole: { ...columns, label: 'Mask every value of', isRare: true },
      except: { ...columns, label: 'Leave as they are', isRare: true },
      patterns: {
        control: 'pairs',
        label: 'Types of your own',
        keys: { label: 'Type' },
        values: { label: 'Pattern (RE2)' },
        isRare: true,
      },
      actions: {
        control: 'pairs',
        label: 'Other actions',
        keys: { label: 'Type or column', offer: 'sensitiveTypes' },
        values: { label: 'Action', offer: 'maskActions' },
        isRare: true,
      },
      report: { control: 'text', label: 'Column for the findings', isRare: true },
      per: {
        control: 'choice',
        label: 'What is masked',
        options: { cell: 'Each match', column: 'All of a column with enough matches' },
        byDefault: 'cell',
        isRare: true,
      },
      threshold: {
        control: 'number',
        label: 'Share of values that is enough',
        placeholder: '0.1',
        isRare: true,
        when: ({ per }) => per === 'column',
      },
    },
  },
  quality: {
    title: 'Check quality',
    summary: 'Checks its input against data quality rules.',
    icon: 'security',
    fields: {
      input,
      ruleset: { control: 'text', offer: 'rulesets', label: 'Ruleset', when: ({ rules }) => rules === undefined },
      rules: {
        control: 'text',
        code: 'rules',
        label: 'Rules',
        when: ({ ruleset }) => ruleset === undefined,
      },
      onFailure: {
        control: 'choice',
        label: 'If a rule fails',
        options: { stop: 'Fail the run', route: 'Route rows to passed and failed', continue: 'Only keep the result' },
        byDefault: 'stop',
      },
      outcomes: { control: 'flag', label: "Also give each row's outcomes", isRare: true },
      references: {
        control: 'pairs',
        label: 'Other inputs',
        keys: { label: 'Name in the rules' },
        values: { label: 'Node', offer: 'outputs' },
        isRare: true,
      },
      composite: {
        control: 'choice',
        label: '"and" and "or" combine',
        options: { column: 'The verdicts of their parts', row: 'Row by row' },
        isRare: true,
      },
    },
  },
};
