import type { RouteObject } from 'react-router';

// One route, so that a new notebook keeps its cursor and results when its first save gives it an address.
export const notebookRoutes: RouteObject[] = [
  { path: 'sql/:name?', lazy: async () => ({ Component: (await import('./sql-page.tsx')).SqlPage }) },
];
