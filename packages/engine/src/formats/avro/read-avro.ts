import { expansionLimit } from '../content/decompress.ts';
import { Fingerprint } from '../content/fingerprint.ts';
import { expandsTooFar } from '../content/holds.ts';
import type { Content, OpenedFile, OpenOptions, Reader } from '../reader.ts';
import { checkLimits } from '../records/holds.ts';
import { readingBudget } from '../records/passes.ts';
import { RecordFile } from '../records/record-file.ts';
import { type Block, Container } from './container.ts';
import type { Decoder } from './decoders.ts';
import { Input, malformed } from './input.ts';
import { compileSchema } from './schema.ts';

export const readAvro: Reader = async (content, options) => {
  const container = new Container(content.bytes());
  try {
    return await readContainer(container, content, options);
  } finally {
    await container.close();
  }
};

async function readContainer(container: Container, { file }: Content, options: OpenOptions): Promise<OpenedFile> {
  const { schema, blocks } = await container.open();
  const row = compileSchema(schema);
  checkLimits(row.columns);
  const out = new RecordFile(options.workDir);
  // Of the unpacked records, as the marker between blocks is random.
  const fingerprint = new Fingerprint();
  fingerprint.add(Buffer.from(JSON.stringify(row.columns)));
  let rows = 0;
  let unpacked = 0;
  for await (const block of blocks) {
    unpacked += block.bytes.length;
    if (unpacked > expansionLimit(file.size)) throw expandsTooFar(expansionLimit(file.size));
    fingerprint.add(block.bytes);
    copyBlock(block, row, out, expansionLimit(unpacked));
    rows += block.records;
    if (unpacked > readingBudget(options)) break;
  }
  return {
    format: 'avro',
    columns: row.columns,
    headerless: false,
    whole: unpacked <= readingBudget(options),
    ...out.finish(row.columns),
    tally: { rows, skipped: 0, broken: [], fingerprint: fingerprint.digest(), notes: [] },
    linesOf: async (wanted) => wanted.map(() => undefined),
  };
}

function copyBlock({ records, bytes }: Block, row: Decoder, out: RecordFile, maxSize: number): void {
  const input = new Input(bytes);
  for (let record = 0; record < records; record++) {
    row.copy(input, out);
    out.endRecord();
    // A null takes no bytes in Avro, so a few bytes can claim any number of them.
    if (out.size > maxSize) throw expandsTooFar(maxSize);
  }
  if (input.at < bytes.length) throw malformed('its Avro data is damaged: a block holds more than its records');
}
