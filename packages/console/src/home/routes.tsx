import type { RouteObject } from 'react-router';

export const homeRoutes: RouteObject[] = [
  { index: true, lazy: { Component: async () => (await import('./home-page.tsx')).HomePage } },
];
