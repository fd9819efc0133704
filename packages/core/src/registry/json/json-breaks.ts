import { isDeepStrictEqual } from 'node:util';
import { unique } from '../../collections.ts';
import { type Break, type Sides, stepCounter, within } from '../schema-format.ts';
import { areApart, possibleTypes, stricterLimits } from './json-limits.ts';
import { follow, type JsonSchema, type Keywords, own, typesOf } from './parse-json-schema.ts';

const ANYTHING: Keywords = {};

/** Empty only if every document that the writer allows is valid for the reader. What cannot be shown counts as a break. */
export const jsonBreaks = (reader: JsonSchema, writer: JsonSchema, sides: Sides): Break[] =>
  new Comparison(reader, writer, sides).compare(reader, writer, '');

class Comparison {
  /** Pairs that are being compared further up, as in recursive schemas. */
  private readonly open: [JsonSchema, JsonSchema][] = [];
  private readonly step = stepCounter();

  constructor(
    private readonly readerRoot: JsonSchema,
    private readonly writerRoot: JsonSchema,
    private readonly sides: Sides,
  ) {}

  compare(wanted: JsonSchema, given: JsonSchema, field: string): Break[] {
    this.step();
    const [reader, writer] = [follow(this.readerRoot, wanted), follow(this.writerRoot, given)];
    if (reader === true || writer === false || this.open.some(([r, w]) => r === reader && w === writer)) return [];
    if (reader === false)
      return [{ field, problem: `is allowed in ${this.sides.writer}, but not in ${this.sides.reader}` }];
    this.open.push([reader, writer]);
    const breaks = this.compareCombined(reader, writer === true ? ANYTHING : writer, field);
    this.open.pop();
    return breaks;
  }

  /** Takes `allOf`, `anyOf` and `oneOf` apart, until two plain schemas meet. */
  private compareCombined(reader: Keywords, writer: Keywords, field: string): Break[] {
    const { allOf, anyOf, oneOf, ...plain } = reader;
    if (allOf) return [{ ...reader, allOf: undefined }, ...allOf].flatMap((part) => this.compare(part, writer, field));
    const choices = anyOf ?? oneOf;
    const parts = [plain, { anyOf }, { oneOf }].filter((part) =>
      Object.values(part).some((value) => value !== undefined),
    );
    if (parts.length > 1) return parts.flatMap((part) => this.compare(part, writer, field));
    const direct = choices ? this.compareChoices(reader, writer, field) : this.comparePlain(reader, writer, field);
    if (direct.length === 0) return direct;
    const types = typesOf(writer) ?? [];
    const cases =
      writer.anyOf ??
      writer.oneOf ??
      (choices && types.length > 1 ? types.map((type) => ({ ...writer, type })) : undefined);
    const attempts = [
      ...(cases ? [cases.flatMap((each) => this.compare(reader, each, field))] : []),
      ...(writer.allOf ?? []).map((part) => this.compare(reader, part, field)),
    ];
    return attempts.length > 0 ? fewest(attempts) : direct;
  }

  private compareChoices({ anyOf, oneOf = [] }: Keywords, writer: Keywords, field: string): Break[] {
    const choices = anyOf ?? oneOf;
    if (writer.oneOf?.length === oneOf.length) {
      const isUnchanged =
        isDeepStrictEqual(writer.oneOf, oneOf) &&
        oneOf.every((choice) => this.compare(choice, choice, field).length === 0);
      if (isUnchanged) return [];
    }
    const attempts = choices.map((choice) => this.compare(choice, writer, field));
    const fitting = attempts.findIndex((breaks) => breaks.length === 0);
    if (fitting < 0 || anyOf) return fewest(attempts);
    const isAlone = oneOf.every(
      (other, at) => at === fitting || areApart([this.readerRoot, other], [this.writerRoot, writer]),
    );
    return isAlone ? [] : [{ field, problem: `can match more than one choice of its oneOf in ${this.sides.reader}` }];
  }

  private comparePlain(reader: Keywords, writer: Keywords, field: string): Break[] {
    const problems = stricterLimits(reader, writer, this.sides);
    if (problems.length > 0) return problems.map((problem) => ({ field, problem }));
    const types = possibleTypes(writer);
    return [
      ...(types.includes('object') ? this.compareObjects(reader, writer, field) : []),
      ...(types.includes('array') ? this.compareArrays(reader, writer, field) : []),
    ];
  }

  private compareObjects(reader: Keywords, writer: Keywords, path: string): Break[] {
    const { sides } = this;
    const unpromised = (reader.required ?? []).filter((name) => !writer.required?.includes(name));
    const names = unique([reader, writer].flatMap(({ properties = {} }) => Object.keys(properties)));
    const patterns = unique([reader, writer].flatMap(({ patternProperties = {} }) => Object.keys(patternProperties)));
    const [readerRest = true, writerRest = true] = [reader.additionalProperties, writer.additionalProperties];
    const member = (name: string): Break[] => {
      const field = within(path, name);
      const [wanted, given] = [own(reader.properties, name), own(writer.properties, name)];
      // No pattern is run, so a name that only one side lists must suit every pattern of the other.
      const wants = wanted === undefined ? [readerRest, ...Object.values(reader.patternProperties ?? {})] : [wanted];
      const gives = given === undefined ? [writerRest, ...Object.values(writer.patternProperties ?? {})] : [given];
      const breaks = wants.flatMap((want) => gives.flatMap((give) => this.compare(want, give, field)));
      if (breaks.length === 0 || given !== undefined || writerRest !== true) return breaks;
      return [
        {
          field,
          problem: `is limited in ${sides.reader}, but can hold anything in ${sides.writer}, which lacks it and does not set additionalProperties to false`,
        },
      ];
    };
    return [
      ...unpromised.map((name) => ({
        field: within(path, name),
        problem: `is required in ${sides.reader}, but not in ${sides.writer}`,
      })),
      ...names.filter((name) => !unpromised.includes(name)).flatMap(member),
      ...patterns.flatMap((pattern) =>
        this.compare(
          own(reader.patternProperties, pattern) ?? readerRest,
          own(writer.patternProperties, pattern) ?? writerRest,
          within(path, `/${pattern}/`),
        ),
      ),
      ...this.compare(readerRest, writerRest, within(path, '*')),
    ];
  }

  private compareArrays(reader: Keywords, writer: Keywords, path: string): Break[] {
    const itemAt = ({ items = true, additionalItems = true }: Keywords, at: number) =>
      Array.isArray(items) ? (items[at] ?? additionalItems) : items;
    const listed = Math.max(...[reader, writer].map(({ items }) => (Array.isArray(items) ? items.length : 0)));
    return Array.from({ length: listed + 1 }, (_, at) =>
      this.compare(itemAt(reader, at), itemAt(writer, at), `${path}[${at < listed ? at : ''}]`),
    ).flat();
  }
}

const fewest = (attempts: Break[][]): Break[] =>
  attempts.reduce((best, breaks) => (breaks.length < best.length ? breaks : best));
