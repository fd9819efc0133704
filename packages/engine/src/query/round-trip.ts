import { isDeepStrictEqual } from 'node:util';
import { castInPlace, clausesIn, descendants, expressionsIn, type Query } from './syntax-tree.ts';

const one = { type: { id: 'INTEGER', type_info: null }, is_null: false, value: { digits: '1' } };

/** An equal query without the forms that DuckDB's printer gets wrong. */
export function forPrinting(original: Query): Query {
  const query = structuredClone(original);
  // It prints `1e3` as `1000.0`, which is a decimal, and the constant in `IS TRUE` as a word that parses as a cast.
  for (const constant of expressionsIn(query, 'CONSTANT')) {
    const { type, value } = constant.value;
    if (type.id !== 'DOUBLE' && type.id !== 'BOOLEAN') continue;
    const text = type.id === 'DOUBLE' ? (value as { digits: string }).digits : String(value);
    Object.assign(constant.value, { type: { ...type, id: 'VARCHAR' }, value: text });
    castInPlace(constant, type.id);
  }
  // It prints CROSS JOIN as a comma, which binds less tightly.
  for (const join of clausesIn(query, 'JOIN')) {
    if (join.ref_type !== 'CROSS') continue;
    const always = { class: 'CONSTANT', type: 'VALUE_CONSTANT', alias: '', value: one };
    Object.assign(join, { ref_type: 'REGULAR', condition: always });
  }
  return query;
}

/** Whether two trees differ only as printing may harmlessly make them. Changes both. */
export const sameMeaning = (a: Query, b: Query): boolean => isDeepStrictEqual(normalised(a), normalised(b));

function normalised(query: Query): Query {
  for (const node of descendants(query)) {
    Reflect.deleteProperty(node, 'query_location');
    Reflect.deleteProperty(node, 'materialized');
  }
  for (const star of expressionsIn(query, 'STAR')) {
    for (const set of [star.exclude_list, star.qualified_exclude_list, star.replace_list, star.rename_list]) {
      set.sort((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));
    }
  }
  // Each printing wraps VALUES in one more `SELECT * FROM`.
  for (const select of clausesIn(query, 'SELECT_NODE').reverse()) {
    const from = select.from_table;
    const inner = from.type === 'SUBQUERY' && from.alias === 'valueslist' ? from.subquery.node : undefined;
    if (inner?.type === 'SELECT_NODE' && inner.from_table.type === 'EXPRESSION_LIST')
      select.from_table = inner.from_table;
  }
  return query;
}
