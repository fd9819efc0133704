import { MasticError } from '#core/errors.ts';
import { parseS3Url } from './s3/s3-access.ts';
import type { StageConfig } from './stage-config.ts';

/** An object of the lake's bucket has one key, the relative one, however it was named. */
export const keyOf = (config: StageConfig, bucket: string, key: string): string =>
  bucket === config.bucket ? key : `s3://${bucket}/${key}`;

/** `Runtime.locate` for a stage, where `s3://` always means S3. The lake's own bucket needs no grant. */
export function locate(config: StageConfig, location: string, needs: { events: boolean; write?: boolean }): string {
  const { Bucket, Key } = parseS3Url(location) ?? { Bucket: config.bucket, Key: location };
  const folder = Key === '' || Key.endsWith('/') ? Key : `${Key}/`;
  const inBucket = config.locations.filter(({ bucket }) => bucket === Bucket);
  const uses = inBucket.filter(({ prefix }) => folder.startsWith(prefix)).map(({ use }) => use);
  const outside = Bucket !== config.bucket;
  const refuse = (problem: string, remedy: string) => new MasticError(`Stage ${config.stage} ${problem}. ${remedy}.`);
  const addTo = (property: string) => `Add its folder to the stack's ${property} and deploy again`;

  if (needs.write && outside && !uses.includes('write')) {
    throw refuse(`has no s3:PutObject grant for ${location}`, addTo('writeLocations'));
  }
  const holdsWatched = inBucket.some(({ prefix, use }) => use === 'watch' && prefix.startsWith(folder));
  if (needs.write && (holdsWatched || uses.includes('watch'))) {
    throw refuse(`takes events from ${location}, so output there would trigger it`, 'Choose another location');
  }
  if (outside && uses.length === 0) throw refuse(`has no s3:GetObject grant for ${location}`, addTo('readLocations'));
  if (needs.events && !uses.includes('watch')) {
    throw refuse(`gets no events from ${location}`, `${addTo('readLocations')}, or crawl it on a schedule`);
  }
  return keyOf(config, Bucket, Key);
}
