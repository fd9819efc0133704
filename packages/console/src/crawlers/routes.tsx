import type { RouteObject } from 'react-router';

export const crawlersRoutes: RouteObject[] = [];
