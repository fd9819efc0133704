import { z } from 'zod';
import { withShortForm } from './short-forms.ts';

export const DefinitionName = z
  .string()
  .regex(/^[\p{L}\p{N}_][\p{L}\p{N}_-]{0,63}$/u, 'a name has up to 64 letters, digits, _ and -');

/** One text stands for a list of one. */
export const texts = withShortForm(
  z.string(),
  (value) => (typeof value === 'string' ? [value] : value),
  z.array(z.string()),
);

/** A heading with nothing under it is an empty mapping. */
export const mayBeEmpty = <Mapping extends z.ZodType>(mapping: Mapping) =>
  withShortForm(z.null(), (entries) => entries ?? {}, mapping);

/** An argument or property. `parseDefinitions` keeps a number or boolean as it was written. */
export const textValue = withShortForm(z.union([z.number(), z.boolean()]), (value) => value, z.string());

export const section = <Value extends z.ZodType>(key: z.ZodString, value: Value) =>
  mayBeEmpty(z.record(key, value)).default({});
