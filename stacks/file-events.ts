import { Duration, Stack, Token } from 'aws-cdk-lib';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Bucket, BucketNotificationDestinationType, EventType, type IBucket } from 'aws-cdk-lib/aws-s3';
import { Queue, QueueEncryption } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import { groupBy } from '../packages/core/src/collections.ts';
import { CRAWLER_TIMEOUT } from './functions.ts';
import type { Folder } from './locations.ts';

const CHANGES = [EventType.OBJECT_CREATED, EventType.OBJECT_REMOVED];
const SAFE_QUEUE = { encryption: QueueEncryption.SQS_MANAGED, enforceSSL: true, retentionPeriod: Duration.days(14) };

export const deadLetterQueue = (scope: Construct, id: string): Queue => new Queue(scope, id, SAFE_QUEUE);

/** The crawler's queue, and the S3 notifications that fill it. */
export class FileEvents extends Construct {
  readonly queue: Queue;
  readonly deadLetters: Queue;

  constructor(scope: Construct, id: string, lake: IBucket, watched: Folder[]) {
    super(scope, id);
    this.deadLetters = deadLetterQueue(this, 'DeadLetters');
    this.queue = new Queue(this, 'Queue', {
      ...SAFE_QUEUE,
      // AWS's advice, which leaves room for throttled invocations.
      visibilityTimeout: Duration.seconds(6 * CRAWLER_TIMEOUT.toSeconds()),
      deadLetterQueue: { queue: this.deadLetters, maxReceiveCount: 5 },
    });
    this.acceptNotifications();
    for (const [index, [name, folders]] of [...groupBy(watched, ({ bucket }) => bucket)].entries()) {
      const prefixes = folders.map(({ prefix }) => encodePrefix(prefix));
      const bucket = name === undefined ? lake : Bucket.fromBucketName(this, bucketId(name, index), name);
      this.notifyFrom(bucket, prefixes);
    }
  }

  /** Any bucket of the account may send: a message is only a reason to look at a key. */
  private acceptNotifications(): void {
    this.queue.addToResourcePolicy(
      new PolicyStatement({
        principals: [new ServicePrincipal('s3.amazonaws.com')],
        actions: ['sqs:SendMessage'],
        resources: [this.queue.queueArn],
        conditions: { StringEquals: { 'aws:SourceAccount': Stack.of(this).account } },
      }),
    );
  }

  /**
   * The CDK's custom resource merges these with an existing bucket's notifications. It also takes them off a bucket
   * that outlives the stack, where they would block a later stack's.
   */
  private notifyFrom(bucket: IBucket, prefixes: string[]): void {
    const { queue } = this;
    const destination = {
      bind: () => ({ type: BucketNotificationDestinationType.QUEUE, arn: queue.queueArn, dependencies: [queue] }),
    };
    for (const prefix of prefixes) {
      for (const event of CHANGES) bucket.addEventNotification(event, destination, ...(prefix ? [{ prefix }] : []));
    }
  }
}

/** By name where it is known, so that reordering the locations replaces no notification. */
const bucketId = (name: string, index: number): string =>
  Token.isUnresolved(name) ? `Bucket${index}` : `Bucket-${name}`;

/** S3 matches a filter against the key as notifications encode it. */
const encodePrefix = (prefix: string): string =>
  prefix
    .split('/')
    .map((part) => new URLSearchParams({ part }).toString().slice('part='.length))
    .join('/');
