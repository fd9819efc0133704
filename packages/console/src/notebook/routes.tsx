import type { RouteObject } from 'react-router';

// One route, so that a new notebook keeps its cursor and results when its first save gives it an address.
export const notebookRoutes: RouteObject[] = [
  { path: 'sql/:name?', lazy: { Component: async () => (await import('./sql-page.tsx')).SqlPage } },
];
