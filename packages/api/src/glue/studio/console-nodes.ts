import { isMapping } from '#core/settings/table-settings.ts';
import { withoutBlanks } from './conversion.ts';

type Fields = Record<string, unknown>;

/** The editor's own state, and what only repeats the node's type or its SchemaChangePolicy. */
const EDITOR_FIELDS = [
  ...['nodeId', 'dataPreview', 'previewAmount', 'generatedNodeName', 'codeGenVersion', 'calculatedType'],
  ...['parentsValid', 'inferSchemaChanged', 'streamingBatchInterval', 'updateCatalogOptions'],
  ...['classification', 'type', 'isCatalog', 'outputSchemas'],
];

/** Fields that hold one column, or a list of them, as text where the API has paths. */
const COLUMN = ['SourcePath', 'TargetPath', 'Column', 'ImputedPath'];
const COLUMNS = ['Paths', 'PartitionKeys', 'Keys', 'Groups', 'PrimaryKeys', 'Columns'];
/** Their keys are the user's, or spelled as in the API already. */
const DICTIONARIES = ['AdditionalDataSources'];

const S3_SOURCES = new Map(
  Object.entries({ csv: 'S3CsvSource', json: 'S3JsonSource', parquet: 'S3ParquetSource', excel: 'S3ExcelSource' }),
);

/** A node of a console download, in the API's shape. What has no counterpart is passed on, to be refused by name. */
export function fromConsoleNode(written: unknown): Fields {
  const node = Object(withoutBlanks(written)) as Fields;
  const isSource = node.classification === 'DataSource';
  const own = Object.entries(node).filter(([name]) => !EDITOR_FIELDS.includes(name));
  const { Format, ...fields } = respelled(Object.fromEntries(own)) as Fields;
  const type = typeOf(node);
  if (isSource) return { [type]: { ...fields, Paths: node.paths, OutputSchemas: schemasOf(node) } };
  return { [type]: type === 'S3DirectTarget' ? { ...fields, Format } : fields };
}

function typeOf({ classification, type, isCatalog, format, table, path }: Fields): string {
  if (classification === 'DataSource') {
    if (type === 'Catalog' || isCatalog) return 'CatalogSource';
    return (type === 'S3' && S3_SOURCES.get(String(format))) || `${type} source`;
  }
  if (classification !== 'DataSink') return type === 'SqlCode' ? 'SparkSQL' : String(type);
  if (type === 'S3' && path) return 'S3DirectTarget';
  return (type === 'Catalog' || type === 'S3') && table ? 'CatalogTarget' : `${type} target`;
}

function respelled(value: unknown, field = ''): unknown {
  if (Array.isArray(value)) return value.map((item) => respelled(item, COLUMNS.includes(field) ? 'Column' : ''));
  if (typeof value === 'string' && COLUMN.includes(field))
    return value.includes('`') ? [value] : value.split(/(?<=.)\./);
  if (!isMapping(value) || DICTIONARIES.includes(field)) return value;
  const entries = Object.entries(value).map(([name, inner]) => {
    const capital = name.replace(/^\w(?=\w*$)/, (first) => first.toUpperCase());
    return [capital, respelled(inner, capital)];
  });
  return Object.fromEntries(entries);
}

const schemasOf = ({ outputSchemas }: Fields) =>
  [outputSchemas ?? []].flat().map((columns) => ({
    Columns: [columns].flat().flatMap((column) => (isMapping(column) ? { Name: column.key, Type: column.type } : [])),
  }));
