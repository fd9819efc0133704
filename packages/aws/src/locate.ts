import { MasticError } from '#core/errors.ts';
import { parseS3Url } from './s3/s3-access.ts';
import type { StageConfig } from './stage-config.ts';

/** An object of the lake's bucket has one key, the relative one, however it was named. */
export const keyOf = (config: StageConfig, bucket: string, key: string): string =>
  bucket === config.bucket ? key : `s3://${bucket}/${key}`;

/** `Runtime.locate` for a stage, where `s3://` always means S3. */
export function locate(config: StageConfig, location: string, needsEvents: boolean): string {
  const { Bucket, Key } = parseS3Url(location) ?? { Bucket: config.bucket, Key: location };
  const grants = config.locations.filter(({ bucket, prefix }) => bucket === Bucket && `${Key}/`.startsWith(prefix));
  if (grants.length === 0 && Bucket !== config.bucket) {
    throw new MasticError(
      `Stage ${config.stage} has no s3:GetObject grant for ${location}. ` +
        "Add its folder to the stack's readLocations and deploy again.",
    );
  }
  if (needsEvents && !grants.some(({ events }) => events)) {
    throw new MasticError(
      `Stage ${config.stage} gets no events from ${location}. ` +
        "Add its folder to the stack's readLocations, with events on, and deploy again; or crawl it on a schedule.",
    );
  }
  return keyOf(config, Bucket, Key);
}
