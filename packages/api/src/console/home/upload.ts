import { Hono } from 'hono';
import type { Context } from '../../context.ts';

/** Mounted at `console/api/upload`, with no limit on the body. */
export const uploadRoutes = (_context: Context) => new Hono();
