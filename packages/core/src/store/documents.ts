import { gunzipSync, gzipSync } from 'node:zlib';
import type { Objects } from '../ports/objects.ts';
import { decode, encode } from './format.ts';

/** Documents hold what is too large for a record. Each key is written once. */
export const writeDocument = (objects: Objects, key: string, value: unknown): Promise<void> =>
  objects.put(key, gzipSync(encode({ value }), { level: 1 }));

export async function findDocument<T>(objects: Objects, key: string): Promise<T | undefined> {
  const body = await objects.get(key);
  return body && decode<{ value: T }>(gunzipSync(body).toString()).value;
}

export async function readDocument<T>(objects: Objects, key: string): Promise<T> {
  const value = await findDocument<T>(objects, key);
  if (value === undefined) throw new Error(`${key} is missing from the lake.`);
  return value;
}
