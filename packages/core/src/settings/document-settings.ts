import { z } from 'zod';

/** Where the records of a JSON or XML document are. */
export const documentSettings = {
  jsonPath: z.string(),
  rowTag: z.string(),
};
