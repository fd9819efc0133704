import type { Classifier, CsvClassifier, GrokClassifier, JsonClassifier, XMLClassifier } from '@aws-sdk/client-glue';
import type { ClassifierDefinition } from '#core/definitions/definitions.ts';
import { parseEntry } from '#core/definitions/parse-entry.ts';
import { grokProblem } from '#core/settings/grok.ts';
import { invalid, required } from '../../protocol/errors.ts';
import type { GlueOperations } from '../../protocol/service.ts';
import { dateOf } from '../../protocol/timestamps.ts';
import { type Found, Resource } from './resource.ts';

const TYPES = ['GrokClassifier', 'XMLClassifier', 'JsonClassifier', 'CsvClassifier'] as const;

type Fields = Partial<GrokClassifier & XMLClassifier & JsonClassifier & CsvClassifier>;
type Input = Fields & { type: (typeof TYPES)[number] };

function inputOf(request: Partial<Record<Input['type'], Fields>>): Input {
  const [type, another] = TYPES.filter((known) => request[known]);
  if (!type || another) throw invalid(`Give exactly one of ${TYPES.join(', ')}.`);
  return { ...request[type], type };
}

function definitionOf(input: Input): object {
  if (input.type === 'JsonClassifier') return { kind: 'json', jsonPath: required(input.JsonPath, 'JsonPath') };
  if (input.type === 'XMLClassifier') return { kind: 'xml', rowTag: input.RowTag };
  return input.type === 'GrokClassifier' ? grokOf(input) : csvOf(input);
}

function grokOf({ GrokPattern, CustomPatterns = '' }: Fields): object {
  const lines = CustomPatterns.split(/\r?\n/).filter((line) => !/^\s*(#|$)/.test(line));
  const grokPatterns = Object.fromEntries(lines.map((line) => /^\s*(\S+)\s*(.*)$/.exec(line)?.slice(1) ?? []));
  const problem = grokProblem(required(GrokPattern, 'GrokPattern'), grokPatterns);
  if (problem) throw invalid(`GrokPattern: ${problem}.`);
  return { kind: 'grok', grok: GrokPattern, grokPatterns };
}

function csvOf({
  Delimiter,
  QuoteSymbol,
  ContainsHeader = 'UNKNOWN',
  Header,
  DisableValueTrimming,
  ...rest
}: Fields): object {
  if (rest.CustomDatatypeConfigured) throw invalid("Mastic has no CustomDatatypes. Set the table's `types` instead.");
  return {
    kind: 'csv',
    separator: Delimiter,
    quote: QuoteSymbol,
    header: ContainsHeader === 'UNKNOWN' ? undefined : ContainsHeader === 'PRESENT',
    columns: Header?.length ? Header : undefined,
    trimSpaces: DisableValueTrimming === undefined ? undefined : !DisableValueTrimming,
  };
}

function asGlue(definition: ClassifierDefinition): Input {
  switch (definition.kind) {
    case 'json':
      return { type: 'JsonClassifier', JsonPath: definition.jsonPath };
    case 'xml':
      return { type: 'XMLClassifier', Classification: 'xml', RowTag: definition.rowTag };
    case 'grok': {
      const lines = Object.entries(definition.grokPatterns ?? {}).map((pattern) => pattern.join(' '));
      return {
        type: 'GrokClassifier',
        Classification: 'log',
        GrokPattern: definition.grok,
        CustomPatterns: lines.join('\n'),
      };
    }
    case 'csv': {
      const { separator, quote, header, columns } = definition;
      const ContainsHeader = header === undefined ? 'UNKNOWN' : header ? 'PRESENT' : 'ABSENT';
      return { type: 'CsvClassifier', Delimiter: separator, QuoteSymbol: quote, ContainsHeader, Header: columns };
    }
  }
}

const classifiers = new Resource<Input>({
  kind: 'classifier',
  translate: (input) => ({ definition: parseEntry('classifier', definitionOf(input)) }),
  fromFile: (Name, definitions) => ({ Name, ...asGlue(definitions.classifiers[Name] as ClassifierDefinition) }),
});

const present = ({ input: { type, ...fields }, made }: Found<Input>): Classifier => ({
  [type]: {
    ...fields,
    Version: made?.version,
    CreationTime: dateOf(made?.createdAt),
    LastUpdated: dateOf(made?.updatedAt),
  },
});

export const classifierOperations = {
  async CreateClassifier(request, context) {
    await classifiers.create(context, inputOf(request));
    return {};
  },

  async GetClassifier({ Name }, context) {
    return { Classifier: present(await classifiers.require(context, Name)) };
  },

  async GetClassifiers(request, context) {
    const { items, NextToken } = await classifiers.page(context, request);
    return { Classifiers: items.map(present), NextToken };
  },

  async UpdateClassifier(request, context) {
    const changes = inputOf(request);
    await classifiers.update(context, changes.Name, (before) => {
      if (before.type !== changes.type)
        throw invalid(`${changes.Name} is a ${before.type}, and its type cannot change.`);
      return { ...before, ...changes };
    });
    return {};
  },

  async DeleteClassifier({ Name }, context) {
    await classifiers.remove(context, Name);
    return {};
  },
} satisfies GlueOperations;
