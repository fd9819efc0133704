import { z } from 'zod';

/** How bytes become cells: delimited text, spreadsheets and logs. */
export const textSettings = {
  encoding: z.string(),
  separator: z.string(),
  quote: z.string(),
  escape: z.string(),
  header: z.boolean(),
  skipLines: z.int().min(0),
  columns: z.array(z.string()),
  sheet: z.string(),
  grok: z.string(),
  grokPatterns: z.record(z.string(), z.string()),
};
