/** Studio nodes as the API has them, with each named after its id. */
export function studioNodes(nodes) {
  const entries = Object.entries(nodes).map(([id, [type, Inputs, fields]]) => [
    id,
    { [type]: { Name: id, ...(Inputs && { Inputs: [Inputs].flat() }), ...fields } },
  ]);
  return Object.fromEntries(entries);
}

export const paths = (...names) => names.map((name) => name.split('.'));

export const fromTable = (Table, Database = 'curated') => ['CatalogSource', undefined, { Database, Table }];

export const toTable = (input, Table) => ['S3CatalogTarget', input, { Database: 'marts', Table }];

/** With the constant first, as Studio may store it. */
export const condition = (column, Operation, constant = undefined, Negated = false) => ({
  Operation,
  Negated,
  Values: [
    ...(constant === undefined ? [] : [{ Type: 'CONSTANT', Value: [constant] }]),
    { Type: 'COLUMNEXTRACTED', Value: column.split('.') },
  ],
});

export const visualJob = (Name, nodes, fields = {}) => ({
  Name,
  Role: 'etl',
  Command: { Name: 'glueetl' },
  CodeGenConfigurationNodes: studioNodes(nodes),
  ...fields,
});
