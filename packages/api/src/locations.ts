import { tidyLocation } from '#core/crawler/crawl-path.ts';
import { appliedBuckets } from '#core/definitions/buckets.ts';
import { INTERNAL } from '#core/layout.ts';
import type { Backend } from './context.ts';
import { invalid } from './protocol/errors.ts';

/** Translates between clients' URLs and the lake's keys. */
export interface Locations {
  /** A location as `mastic.yaml` would have it. Refuses one that leaves the lake. */
  tidy(url: string): string;
  /** With no final `/`. */
  keyOf(url: string, options?: { write: boolean }): string;
  urlOf(key: string): string;
}

export async function openLocations({ lake, runtime }: Pick<Backend, 'lake' | 'runtime'>): Promise<Locations> {
  const buckets = (await lake.store.value(appliedBuckets)) ?? {};
  const isFolder = runtime.url.startsWith('file:');
  const tidy = (url: string): string =>
    tidyLocation(
      isFolder && url.startsWith(runtime.url) ? url.slice(runtime.url.length) : url.replace(/^s3[an]:/, 's3:'),
    );
  return {
    tidy,
    keyOf(url, options) {
      const key = runtime.locate(tidy(url), { buckets, events: false, ...options }).replace(/\/+$/, '');
      if (key.split(/[/\\]/)[0]?.toLowerCase() === INTERNAL)
        throw invalid(`${url} is Mastic's own. Choose another folder.`);
      return key;
    },
    urlOf(key) {
      if (key.startsWith('s3://')) return key;
      for (const [bucket, folder] of isFolder ? Object.entries(buckets) : []) {
        const prefix = folder && `${folder}/`;
        if (key.startsWith(prefix)) return `s3://${bucket}/${key.slice(prefix.length)}`;
      }
      return runtime.url + key;
    },
  };
}
