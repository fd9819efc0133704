import type { RulesetDefinition } from '#core/quality/definitions.ts';

export type RulesetFields = ReturnType<typeof fieldsOf>;

export const fieldsOf = (definition: RulesetDefinition = {}) => ({
  table: definition.table ?? '',
  rules: definition.rules ?? '',
  description: definition.description ?? '',
  results: definition.results ?? '',
  composite: definition.composite,
  references: Object.entries(definition.references ?? {}).map(([alias, table]) => ({ alias, table })),
});

export const definitionOf = (fields: RulesetFields): RulesetDefinition => ({
  description: fields.description || undefined,
  table: fields.table || undefined,
  references:
    fields.references.length > 0
      ? Object.fromEntries(fields.references.map(({ alias, table }) => [alias, table]))
      : undefined,
  composite: fields.composite,
  results: fields.results || undefined,
  rules: fields.rules,
});
