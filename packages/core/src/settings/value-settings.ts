import { z } from 'zod';

/** How cells become typed columns. */
export const valueSettings = {
  dateFormat: z.string(),
  decimalMark: z.enum(['.', ',']),
  nullValues: z.array(z.string()),
  types: z.record(z.string(), z.string()),
  rename: z.record(z.string(), z.string()),
  dropColumns: z.array(z.string()),
  maxRejectedRows: z.int().min(0),
};
