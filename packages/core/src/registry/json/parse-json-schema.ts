import { Ajv } from 'ajv';
import draft06 from 'ajv/dist/refs/json-schema-draft-06.json' with { type: 'json' };
import ajv04 from 'ajv-draft-04';
import { isMapping } from '../../settings/table-settings.ts';
import { parseJson } from '../schema-format.ts';

export type JsonSchema = boolean | Keywords;

export interface Keywords {
  [keyword: string]: unknown;
  $ref?: string;
  type?: string | string[];
  enum?: unknown[];
  format?: string;
  properties?: Record<string, JsonSchema>;
  patternProperties?: Record<string, JsonSchema>;
  additionalProperties?: JsonSchema;
  required?: string[];
  items?: JsonSchema | JsonSchema[];
  additionalItems?: JsonSchema;
  allOf?: JsonSchema[];
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
}

const SCHEMA_MAPS = ['properties', 'patternProperties', 'definitions', '$defs', 'dependencies'];
const SCHEMAS = [
  'items',
  'additionalItems',
  'additionalProperties',
  'contains',
  'propertyNames',
  'not',
  'if',
  'then',
  'else',
  'allOf',
  'anyOf',
  'oneOf',
];

// The package exports the class itself, which its types say only to a bundler.
const DRAFT_4 = new (ajv04 as unknown as typeof Ajv)({ logger: false });
const LATER_DRAFTS = new Ajv({ logger: false }).addMetaSchema(draft06);

/** Ajv compiles only the draft's own meta-schema, and checks the user's schema against it as data. */
export function parseJsonSchema(definition: string): JsonSchema {
  const root = parseJson(definition);
  if (!isMapping(root)) throw new Error('it is not a JSON object');
  const draft =
    root.$schema === undefined ? '7' : /json-schema\.org\/draft-0([467])\/schema/.exec(String(root.$schema))?.[1];
  if (!draft)
    throw new Error(`its $schema is ${JSON.stringify(root.$schema)}, and the registry takes drafts 4, 6 and 7`);
  const ajv = draft === '4' ? DRAFT_4 : LATER_DRAFTS;
  if (!ajv.validate(`http://json-schema.org/draft-0${draft}/schema`, root)) {
    throw new Error(ajv.errorsText(ajv.errors?.slice(0, 1), { dataVar: '#' }));
  }
  checkReferences(root, root);
  return root;
}

function checkReferences(root: JsonSchema, schema: unknown): void {
  if (!isMapping(schema)) return;
  follow(root, schema);
  const parts = [
    ...SCHEMA_MAPS.flatMap((name) => Object.values(schema[name] ?? {})),
    ...SCHEMAS.flatMap((name) => schema[name]),
  ];
  for (const part of parts) checkReferences(root, part);
}

/** The schema that a `$ref` stands for. In these drafts, keywords beside one do not count. */
export function follow(root: JsonSchema, start: JsonSchema): JsonSchema {
  const seen = new Set<string>();
  let schema = start;
  while (typeof schema === 'object' && typeof schema.$ref === 'string') {
    const { $ref } = schema;
    if (seen.has($ref)) throw new Error(`the $ref ${$ref} leads only to itself`);
    seen.add($ref);
    schema = pointedAt(root, $ref);
  }
  return schema;
}

function pointedAt(root: JsonSchema, reference: string): JsonSchema {
  if (!/^#(\/|$)/.test(reference)) {
    throw new Error(
      `the $ref ${reference} is not of the form #/definitions/name, and nothing is fetched. Copy what it names into the schema`,
    );
  }
  let found: unknown = root;
  for (const step of decodeURIComponent(reference).split('/').slice(1)) {
    const name = step.replaceAll('~1', '/').replaceAll('~0', '~');
    found = Object.hasOwn(Object(found), name) ? (found as Record<string, unknown>)[name] : undefined;
  }
  if (typeof found === 'boolean' || isMapping(found)) return found;
  throw new Error(`the $ref ${reference} points at no schema`);
}

export const own = (members: Record<string, JsonSchema> | undefined, name: string): JsonSchema | undefined =>
  members && Object.hasOwn(members, name) ? members[name] : undefined;

export const typesOf = ({ type }: Keywords): string[] | undefined => (typeof type === 'string' ? [type] : type);

export const valuesOf = (schema: Keywords): unknown[] | undefined => ('const' in schema ? [schema.const] : schema.enum);

export function typeOfValue(value: unknown): string {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'array';
  return Number.isInteger(value) ? 'integer' : typeof value;
}
