export const SERDES = {
  lazy: 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe',
  csv: 'org.apache.hadoop.hive.serde2.OpenCSVSerde',
  json: 'org.openx.data.jsonserde.JsonSerDe',
  parquet: 'org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe',
};

export const columns = (types) => Object.entries(types).map(([Name, Type]) => ({ Name, Type }));

/** Makes the database `shop` if need be, and a table in it over the lake's folder `raw/NAME`. */
export async function defineTable(glue, Name, types, { serde = SERDES.csv, options = {}, keys = {}, ...rest } = {}) {
  await glue.createDatabase({ DatabaseInput: { Name: 'shop' } }).catch(() => undefined);
  const TableInput = {
    Name,
    PartitionKeys: columns(keys),
    StorageDescriptor: {
      Columns: columns(types),
      Location: `raw/${Name}`,
      SerdeInfo: { SerializationLibrary: serde, Parameters: options },
    },
    ...rest,
  };
  await glue.createTable({ DatabaseName: 'shop', TableInput });
  return TableInput;
}

export const partition = (Location, ...Values) => ({ Values, StorageDescriptor: { Location } });
