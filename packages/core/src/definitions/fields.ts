import { z } from 'zod';

export const DefinitionName = z
  .string()
  .regex(/^[\p{L}\p{N}_][\p{L}\p{N}_-]{0,63}$/u, 'a name has up to 64 letters, digits, _ and -');

/** One text stands for a list of one. */
export const texts = z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(z.string()));

/** A heading with nothing under it is an empty section. */
export const section = <Value extends z.ZodType>(key: z.ZodString, value: Value) =>
  z.preprocess((entries) => entries ?? {}, z.record(key, value)).default({});
