import type { RouteObject } from 'react-router';

export const connectionsRoutes: RouteObject[] = [];
