import { DeleteObjectsCommand, S3ServiceException } from '@aws-sdk/client-s3';
import { groupBy, unique } from '#core/collections.ts';
import { sendInBatches } from '../batches.ts';
import type { S3Access } from './s3-access.ts';

export async function deleteObjects(s3: S3Access, keys: string[]): Promise<void> {
  for (const inBucket of groupBy(unique(keys), (key) => s3.addressOf(key).Bucket).values()) {
    await sendInBatches(inBucket, { size: 1000, what: 'S3 DeleteObjects' }, (batch) => deleteBatch(s3, batch));
  }
}

/** Returns the keys to try again. */
function deleteBatch(s3: S3Access, keys: string[]): Promise<string[]> {
  return s3.call('s3:DeleteObject', keys[0] ?? '', async ({ Bucket }) => {
    const Objects = keys.map((key) => ({ Key: s3.addressOf(key).Key }));
    const command = new DeleteObjectsCommand({ Bucket, Delete: { Objects, Quiet: true } });
    const { Errors = [], $metadata } = await s3.client.send(command);
    // S3 answers 200 and lists the keys it refused.
    const denied = Errors.find(({ Code }) => Code === 'AccessDenied');
    if (denied)
      throw new S3ServiceException({ name: 'AccessDenied', message: denied.Message, $fault: 'client', $metadata });
    return Errors.map(({ Key }) => `s3://${Bucket}/${Key}`);
  });
}
