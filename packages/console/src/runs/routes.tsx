import type { RouteObject } from 'react-router';

export const runsRoutes: RouteObject[] = [
  { path: 'runs', lazy: { Component: async () => (await import('./runs-page.tsx')).RunsPage } },
  { path: 'runs/:name', lazy: { Component: async () => (await import('./run-page.tsx')).RunPage } },
];
