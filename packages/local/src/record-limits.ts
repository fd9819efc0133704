import { sum } from '#core/collections.ts';
import { RECORD_LIMITS, type RecordKey, type RecordWrite, type StoredRecord } from '#core/ports/records.ts';

function check(what: string, amount: number, most: number, least = 1): void {
  if (amount < least || amount > most)
    throw new RangeError(`${what} is ${amount}, and must be from ${least} to ${most}.`);
}

/** As DynamoDB counts an item: the names of its attributes, and their values. */
export const sizeOf = (record: StoredRecord): number =>
  sum(Object.entries(record), ([name, value]) => name.length + Buffer.byteLength(value));

export function checkKey({ pk, sk }: RecordKey): void {
  check('The size of a partition key', Buffer.byteLength(pk), RECORD_LIMITS.partitionKeyBytes);
  check('The size of a sort key', Buffer.byteLength(sk), RECORD_LIMITS.sortKeyBytes);
}

export function checkTransaction(writes: RecordWrite[]): void {
  check('The number of writes in a transaction', writes.length, RECORD_LIMITS.transactionItems);
  const keys = writes.map((write) => (write.kind === 'put' ? write.record : write.key));
  for (const key of keys) checkKey(key);
  if (new Set(keys.map(({ pk, sk }) => JSON.stringify([pk, sk]))).size < keys.length) {
    throw new RangeError('A transaction may name each record only once.');
  }
  const sizes = writes.flatMap((write) => (write.kind === 'put' ? [sizeOf(write.record)] : []));
  for (const size of sizes) check('The size of a record', size, RECORD_LIMITS.itemBytes);
  check('The size of a transaction', sum(sizes, Number), RECORD_LIMITS.transactionBytes, 0);
}
