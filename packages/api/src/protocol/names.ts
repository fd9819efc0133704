import { z } from 'zod';
import { checked } from './errors.ts';

/** Glue's rule for nearly every name. */
export const Name = z
  .string()
  .min(1)
  .refine((name) => Buffer.byteLength(name) <= 255, 'a name has at most 255 bytes')
  .refine((name) => !/(?!\t)\p{Cc}|\p{Cs}/u.test(name), 'a name is one line of text');

export const nameOf = (value: unknown, field = 'Name'): string => checked(Name, value, field);

export const namesOf = (value: unknown, field: string, most: number): string[] =>
  checked(z.array(Name).max(most), value, field);

/** A lake belongs to no AWS account, and answers for any `CatalogId`. */
export const ACCOUNT_ID = '000000000000';

/** `resource` is as in `job/nightly` or `table/sales/orders`. */
export const arnOf = (region: string, resource: string): string => `arn:aws:glue:${region}:${ACCOUNT_ID}:${resource}`;
