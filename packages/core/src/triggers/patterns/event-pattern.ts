import { MasticError } from '../../errors.ts';
import { isMapping } from '../../settings/table-settings.ts';
import { compileTest, type Test } from './operators.ts';

/** A pattern in EventBridge's language. */
export type EventPattern = Record<string, unknown>;

/** In an event that is only foreseen, a value that could be anything. It passes every test. */
export const ANY_VALUE = Symbol('any value');

export class PatternError extends MasticError {
  constructor(
    readonly path: PropertyKey[],
    problem: string,
  ) {
    super(`In the event pattern${path.length > 0 ? `, at ${path.join('.')}` : ''}: ${problem.replace(/[^?]$/, '$&.')}`);
  }
}

/**
 * `here` is the one object under judgement, so that fields matched inside a list come from the same element.
 * `everywhere` is every object at that path, since `exists: false` asks that none of them has the field.
 */
type Matcher = (here: unknown, everywhere: unknown[]) => boolean;

/** Throws a `PatternError` for a pattern that breaks the language's rules. */
export function compilePattern(pattern: EventPattern): (event: object) => boolean {
  const matches = compileObject(pattern, []);
  return (event) => matches(event, [event]);
}

function compileObject(pattern: unknown, path: PropertyKey[]): Matcher {
  const fields = isMapping(pattern) ? Object.entries(pattern) : [];
  if (fields.length === 0) throw new PatternError(path, 'name at least one field, as in { source: [aws.s3] }');
  const matchers = fields.map(([name, inner]) =>
    name === '$or' ? compileOr(inner, [...path, name]) : compileField(name.split('.'), inner, [...path, name]),
  );
  return (here, everywhere) => matchers.every((matches) => matches(here, everywhere));
}

function compileOr(branches: unknown, path: PropertyKey[]): Matcher {
  if (!Array.isArray(branches) || branches.length < 2) throw new PatternError(path, 'list two or more patterns');
  const matchers = branches.map((branch, n) => compileObject(branch, [...path, n]));
  return (here, everywhere) => matchers.some((matches) => matches(here, everywhere));
}

/** As in EventBridge, `a.b` names the same field as `b` inside `a`. */
function compileField([name = '', ...deeper]: string[], pattern: unknown, path: PropertyKey[]): Matcher {
  if (deeper.length > 0) return inside(name, compileField(deeper, pattern, path));
  if (isMapping(pattern)) return inside(name, compileObject(pattern, path));
  if (!Array.isArray(pattern)) throw new PatternError(path, `put the value in a list: [${JSON.stringify(pattern)}]`);
  if (pattern.length === 0) throw new PatternError(path, 'the list is empty, so nothing could match');

  const tests = pattern.map((entry, n) => testAt([...path, n], entry));
  const mayBeAbsent = pattern.some((entry) => isMapping(entry) && entry.exists === false);
  const leaves = (object: unknown) => valuesOf(object, name).filter((value) => !isMapping(value));
  return (here, everywhere) =>
    leaves(here).some((value) => value === ANY_VALUE || tests.some((test) => test(value))) ||
    (mayBeAbsent && everywhere.every((object) => leaves(object).length === 0));
}

function testAt(path: PropertyKey[], entry: unknown): Test {
  try {
    return compileTest(entry);
  } catch (error) {
    throw error instanceof MasticError ? new PatternError(path, error.message) : error;
  }
}

function inside(name: string, matches: Matcher): Matcher {
  return (here, everywhere) => {
    const all = everywhere.flatMap((object) => valuesOf(object, name));
    return [...valuesOf(here, name), undefined].some((value) => matches(value, all));
  };
}

/** What an object has under a name, with lists opened. Its keys `name.x` count as `x` inside that name. */
function valuesOf(object: unknown, name: string): unknown[] {
  if (!isMapping(object)) return [];
  const values: unknown[] = Object.hasOwn(object, name) ? [object[name]].flat(Infinity) : [];
  const dotted = Object.entries(object).filter(([key]) => key.startsWith(`${name}.`));
  if (dotted.length === 0) return values;
  const more = Object.fromEntries(dotted.map(([key, value]) => [key.slice(name.length + 1), value]));
  return [more, ...values.map((value) => (isMapping(value) ? { ...value, ...more } : value))];
}
