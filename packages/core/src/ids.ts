import { createHash, randomBytes } from 'node:crypto';

export const randomId = (): string => randomBytes(10).toString('hex');

/** Short enough to type, and sorts by the time it was made. */
export const timeOrderedId = (): string => `${Date.now().toString(36)}-${randomBytes(3).toString('hex')}`;

/** When such an id was made. NaN for any other text. */
export const timeOfId = (id: string): number =>
  Number.parseInt(/^([0-9a-z]{8,9})-[0-9a-f]{6}$/.exec(id)?.[1] ?? '', 36);

/** Stands in for users' text where a key's length is limited. */
export const digest = (text: string): string => createHash('sha256').update(text).digest('base64url').slice(0, 27);

/** For names in which case may not count. */
export const hexDigest = (content: string | Uint8Array): string =>
  createHash('sha256').update(content).digest('hex').slice(0, 32);

export const now = (): string => new Date().toISOString();
