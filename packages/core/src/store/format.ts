import { isDeepStrictEqual } from 'node:util';
import { MasticError } from '../errors.ts';

/** Stamped on every record and document. Raise it with a migration whenever a stored shape changes. */
const FORMAT_VERSION = 1;

export const encode = (content: object): string => JSON.stringify({ format: FORMAT_VERSION, ...content });

export function decode<Content>(text: string): Content {
  const content = JSON.parse(text) as Content & { format: number };
  if (content.format > FORMAT_VERSION) {
    throw new MasticError(
      `This lake holds data in format ${content.format}, and this Mastic reads up to format ${FORMAT_VERSION}. Upgrade Mastic.`,
    );
  }
  return content;
}

/** Equal as JSON, whatever the order of their keys. */
export const sameWhenStored = (a: unknown, b: unknown): boolean =>
  isDeepStrictEqual(JSON.parse(encode({ value: a })), JSON.parse(encode({ value: b })));
