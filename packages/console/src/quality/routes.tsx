import type { RouteObject } from 'react-router';

export const qualityRoutes: RouteObject[] = [];
