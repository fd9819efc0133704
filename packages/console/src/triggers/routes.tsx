import type { RouteObject } from 'react-router';

export const triggersRoutes: RouteObject[] = [];
