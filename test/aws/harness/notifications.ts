import { expect } from 'vitest';
import { PATIENCE } from './stage.ts';

/** S3 sends nothing about what happens during `work`. */
export async function withoutNotifications({ s3, config: { bucket: Bucket } }, work) {
  const { QueueConfigurations } = await s3.getBucketNotificationConfiguration({ Bucket });
  await s3.putBucketNotificationConfiguration({ Bucket, NotificationConfiguration: {} });
  try {
    return await work();
  } finally {
    await s3.putBucketNotificationConfiguration({ Bucket, NotificationConfiguration: { QueueConfigurations } });
  }
}

/** Sends what S3 would have. */
export function notify({ sqs, config }, eventName, key) {
  const s3 = { bucket: { name: config.bucket }, object: { key: encodeURIComponent(key) } };
  return sqs.sendMessage({ QueueUrl: config.queueUrl, MessageBody: JSON.stringify({ Records: [{ eventName, s3 }] }) });
}

export async function queueDepth({ sqs }, QueueUrl) {
  const { Attributes } = await sqs.getQueueAttributes({ QueueUrl, AttributeNames: ['All'] });
  return Number(Attributes.ApproximateNumberOfMessages) + Number(Attributes.ApproximateNumberOfMessagesNotVisible);
}

export const queueDrained = (stage) => expect.poll(() => queueDepth(stage, stage.config.queueUrl), PATIENCE).toBe(0);

/** Makes the 15-minute repair due, and lets a tick find it so. */
export async function repairNow(stage) {
  await stage.dynamo.deleteItem({ TableName: stage.config.table, Key: { pk: { S: 'timers' }, sk: { S: 'repair' } } });
  expect((await stage.invoke('tick')).FunctionError).toBeUndefined();
}
