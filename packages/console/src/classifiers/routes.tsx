import type { RouteObject } from 'react-router';

export const classifiersRoutes: RouteObject[] = [];
