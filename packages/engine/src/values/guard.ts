import { NUMBERS } from '#core/schema/infer-type.ts';
import { has, markOf, type Profile, traitsOf } from '#core/schema/profile.ts';
import type { CellSettings } from '#core/schema/schema.ts';
import { digitsOfCell, maskOf, SAFE_DIGITS, traitsOfCell } from './classify.ts';
import { isOutlier } from './count-traits.ts';
import { TIDY_DATE, TIDY_TIMESTAMP } from './dates.ts';
import { bind, firstOf, matches, type Sql } from './expressions.ts';
import type { Leaf, RawScalar } from './leaves.ts';
import {
  isEmptyList,
  isEmptyObject,
  isJsonString,
  isNullValue,
  isTidyBoolean,
  isTidyMissing,
  jsonContent,
} from './words.ts';

/** True if all of a row's values at this leaf are within `bound`. It may be false of some that are. */
export function guardOf(leaf: Leaf, bound: Profile, cells: CellSettings): Sql | undefined {
  const { type } = leaf;
  if (has(bound, 'text') || (type.kind === 'typed' && (!isOutlier('', type) || has(bound, 'long', 'far'))))
    return undefined;
  const guards = leaf.select((value) => {
    const tests = type.kind === 'typed' ? [`NOT ${isOutlier(value, type)}`] : cellTests(value, type, bound, cells);
    return firstOf([[`${value} IS NULL`, 'true'], ...tests.map((test): [Sql, Sql] => [test, 'true'])], 'false');
  });
  return leaf.isRepeated ? `coalesce(list_bool_and(${guards}), true)` : guards;
}

/** Cheapest first. */
function cellTests(value: Sql, type: RawScalar, bound: Profile, { dateFormat, nullValues }: CellSettings): Sql[] {
  const isJson = type.kind === 'json';
  const content = isJson ? jsonContent(value) : value;
  // Under a format of the user's, even plain digits or an ISO date may be something else.
  const isCustom = dateFormat !== undefined && /^[a-z]+$|^y+\W?d/i.test(dateFormat);
  const tests = [
    ...(isCustom ? [] : usualSpellings(value, content, bound)),
    has(bound, 'missing') && isTidyMissing(content),
    nullValues && isNullValue(content, nullValues),
    has(bound, 'emptyList') && isEmptyList(value),
    has(bound, 'emptyObject') && isEmptyObject(value),
    (isCustom || has(bound, 'untidy', 'code', 'long', 'huge', 'precise', 'lengthy', 'loneDot')) &&
      isWithin(content, isJson ? isJsonString(value) : undefined, bound, dateFormat),
  ];
  return tests.filter((test) => typeof test === 'string');
}

function usualSpellings(value: Sql, content: Sql, bound: Profile): (Sql | false)[] {
  const [whole = 0, scale = 0] = bound.digits ?? [];
  const most = Math.min(whole, has(bound, 'long') ? 18 : SAFE_DIGITS);
  const integer = `(?:0|[1-9]\\d{0,${most - 1}})`;
  const mark = has(bound, 'native') ? 'point' : markOf(bound);
  const hasFractions = has(bound, 'fraction') && mark !== undefined && most > 0 && scale > 0;
  const fraction = `${mark === 'comma' ? ',' : '\\.'}\\d{1,${scale}}`;
  const number = matches(value, `-?(?:${integer}(?:${fraction})?|${fraction})`);
  return [
    hasFractions && `strlen(${value}) <= ${SAFE_DIGITS} AND ${number}`,
    hasFractions && has(bound, 'lengthy') && `${number} AND TRY_CAST(${value} AS DOUBLE)::VARCHAR = ${value}`,
    has(bound, 'integer') && most > 0 && matches(value, `-?${integer}`),
    has(bound, 'timestamp') && matches(content, TIDY_TIMESTAMP),
    has(bound, 'date') && matches(content, TIDY_DATE),
    has(bound, 'boolean') && isTidyBoolean(value),
  ];
}

/** The full rules, for cells that are spelled in some other way. */
function isWithin(content: Sql, isQuoted: Sql | undefined, bound: Profile, dateFormat: string | undefined): Sql {
  const [whole = 0, scale = 0] = bound.digits ?? [];
  const mark = has(bound, 'native') ? 'point' : markOf(bound);
  const allowed = traitsOf(bound);
  if (mark) {
    const [decimal, thousands] =
      mark === 'point' ? (['loneDot', 'loneComma'] as const) : (['loneComma', 'loneDot'] as const);
    allowed.push(mark, ...(has(bound, 'fraction') ? [decimal] : []), ...(whole >= 6 ? [thousands] : []));
  }
  const quotable = allowed.filter((trait) => ![...NUMBERS, 'boolean'].includes(trait));
  const mask = firstOf([isQuoted !== undefined && [isQuoted, maskOf(...quotable)]], maskOf(...allowed));
  const isShort = bind('counts', digitsOfCell('cell', 'traits'), `counts[1] <= ${whole} AND counts[2] <= ${scale}`);
  const test = `traits & ~(${mask}) = 0${bound.digits ? ` AND coalesce(${isShort}, true)` : ''}`;
  return bind('cell', content, bind('traits', traitsOfCell('cell', dateFormat), test));
}
