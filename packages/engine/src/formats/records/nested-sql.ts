/** `values` as the columns `c0`, `c1`… of a scan, followed by `file_index`. */
export const scanColumns = (values: string[]): string =>
  [...values.map((value, index) => `${value} AS c${index}`), 'file_index'].join(', ');

/** A struct of `values` under the names `c0`, `c1`…, or null where `source` is null. */
export const positionalStruct = (source: string, values: string[]): string =>
  `CASE WHEN ${source} IS NOT NULL THEN {${values.map((value, index) => `c${index}: ${value}`).join(', ')}} END`;

export const fieldAt = (struct: string, index: number): string => `struct_extract_at(${struct}, ${index + 1})`;

/** An inner lambda never refers to an outer one's item, so they can all use one name. */
export function eachItem(list: string, convert: (item: string) => string): string {
  const converted = convert('item');
  return converted === 'item' ? list : `list_transform(${list}, lambda item: ${converted})`;
}
