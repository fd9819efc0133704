import { Hono } from 'hono';
import type { Context } from '../../context.ts';

/** Mounted at `console/api/download`. */
export const downloadRoutes = (_context: Context) => new Hono();
