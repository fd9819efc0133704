import { MasticError } from '../errors.ts';
import { isOwnOutput } from '../layout.ts';
import type { CrawlPath } from './crawler.ts';

const BUCKET = 's3://';

/** The parts of a folder of the lake, or of an S3 location with its bucket first. */
export function locationParts(written: string): string[] {
  const inS3 = written.startsWith(BUCKET);
  const parts = written
    .slice(inS3 ? BUCKET.length : 0)
    .split('/')
    .filter((part) => part !== '' && part !== '.');
  const leavesLake =
    /^([/\\~]|[a-z][a-z0-9+]*:[/\\])/i.test(written) || parts.some((part) => part.split('\\').includes('..'));
  if (inS3 ? parts.length === 0 || parts.includes('..') : leavesLake) {
    throw new MasticError(
      `"${written}" is not a location. Write a folder inside the lake, such as raw/orders, or s3://bucket/folder.`,
    );
  }
  return parts;
}

export const tidyLocation = (written: string): string =>
  (written.startsWith(BUCKET) ? BUCKET : '') + locationParts(written).join('/');

/** As in Glue, `tableLevel` counts from the bucket (here also the lake), which is level 1. */
export function toCrawlPath(written: string, locate: (location: string) => string, tableLevel?: number): CrawlPath {
  const parts = locationParts(written);
  const key = locate(tidyLocation(written)).replace(/\/+$/, '');
  if (isOwnOutput(key))
    throw new MasticError(`${written} holds Mastic's own output, whose tables are in the catalog already.`);
  const path = { key, name: parts.at(-1) ?? 'lake' };
  if (tableLevel === undefined) return path;
  const level = parts.length + (written.startsWith(BUCKET) ? 0 : 1);
  if (tableLevel < level) {
    throw new MasticError(
      `tableLevel is ${tableLevel}, but ${written} is at level ${level}, counting the bucket or lake as 1. Use ${level} or more.`,
    );
  }
  return { ...path, depth: tableLevel - level };
}
