import { z } from 'zod';
import { Name } from '../../protocol/names.ts';

// Only the fields that Mastic reads are checked. The others are kept as they came.

// Not `z.record`, whose copy would lose a key called `__proto__`.
const Parameters = z.custom<Record<string, string>>(
  (value) => typeof value === 'object' && Object.values(value ?? [0]).every((text) => typeof text === 'string'),
  'expected a map of strings',
);

const Columns = z.array(z.looseObject({ Name, Type: z.string().optional(), Comment: z.string().optional() }));

const StorageDescriptor = z
  .looseObject({
    Columns,
    Location: z.string().max(2056),
    InputFormat: z.string(),
    SerdeInfo: z.looseObject({ SerializationLibrary: z.string(), Parameters }).partial(),
    Parameters,
  })
  .partial();

const FoldedName = Name.transform((name) => name.toLowerCase());

export const DatabaseInput = z.looseObject({ Name: FoldedName, Description: z.string().max(2048).optional() });

export const TableInput = z.looseObject({
  Name: FoldedName,
  Description: z.string().max(2048).optional(),
  TableType: z.string().optional(),
  StorageDescriptor: StorageDescriptor.optional(),
  PartitionKeys: Columns.optional(),
  Parameters: Parameters.optional(),
});

export const PartitionValues = z.array(z.string().max(1024));

export const PartitionInput = z.looseObject({
  Values: PartitionValues,
  StorageDescriptor: StorageDescriptor.optional(),
  Parameters: Parameters.optional(),
});
