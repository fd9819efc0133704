import { MasticError } from '#core/errors.ts';
import type { Sql } from '../../values/expressions.ts';
import { unsupported } from '../forms.ts';
import { asNumber, coerce } from '../types/coerce.ts';
import { isIntegral, type SparkType, typed, type Value } from '../types/spark-type.ts';

export type SparkFunction = (name: string, values: Value[]) => Value;

/** A key may hold several names of one function. */
export const byNames = <Entry>(entries: Record<string, Entry>): Map<string, Entry> =>
  new Map(Object.entries(entries).flatMap(([names, entry]) => names.split(' ').map((name) => [name, entry] as const)));

/**
 * `signature` has a word for each parameter: the type that it is cast to, or `number`, or `any`.
 * `?` after a word makes it optional, and `+` repeats it.
 */
export function takes(signature: string, translate: (...values: Value[]) => Value): SparkFunction {
  const parameters = signature.split(' ').filter(Boolean);
  const least = parameters.filter((parameter) => !parameter.endsWith('?')).length;
  const most = signature.endsWith('+') ? Number.POSITIVE_INFINITY : parameters.length;
  return (name, values) => {
    if (values.length < least || values.length > most) {
      throw unsupported(`${name} with ${values.length} arguments`, `Call it as ${name}(${parameters.join(', ')}).`);
    }
    const kindAt = (at: number) => (parameters[at] ?? parameters.at(-1) ?? '').replace(/[?+]/, '');
    return translate(...values.map((value, at) => asParameter(name, value, kindAt(at))));
  };
}

function asParameter(name: string, value: Value, kind: string): Value {
  if (kind === 'any') return value;
  return kind === 'number' ? asNumber(name, value) : coerce(name, value, { kind } as SparkType);
}

/** A function whose result always has one type. */
export const gives = (type: SparkType, signature: string, template: (...values: Sql[]) => Sql): SparkFunction =>
  takes(signature, (...values) => typed(template(...values.map(({ sql }) => sql)), type));

export function textOf(what: string, { constant }: Value): string {
  if (typeof constant === 'string') return constant;
  throw new MasticError(`${what} must be written out as a string in Mastic's Spark SQL.`);
}

export function integerOf(what: string, { constant, type }: Value): number {
  if (typeof constant === 'number' && isIntegral(type)) return constant;
  throw new MasticError(`${what} must be written out as a whole number in Mastic's Spark SQL.`);
}

export function booleanOf(what: string, { constant }: Value): boolean {
  if (typeof constant === 'boolean') return constant;
  throw new MasticError(`${what} must be written out as true or false.`);
}
