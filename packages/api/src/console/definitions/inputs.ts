import { z } from 'zod';

export const Named = z.object({ name: z.string().min(1).max(255) });

/** Asks for something with its latest crawls, firings or runs. */
export const History = Named.extend({ limit: z.int().min(1).max(1000).default(20) });
