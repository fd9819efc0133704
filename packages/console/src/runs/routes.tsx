import type { RouteObject } from 'react-router';

export const runsRoutes: RouteObject[] = [
  { path: 'runs', lazy: async () => ({ Component: (await import('./runs-page.tsx')).RunsPage }) },
  { path: 'runs/:name', lazy: async () => ({ Component: (await import('./run-page.tsx')).RunPage }) },
];
