import type { RouteObject } from 'react-router';

const form = { Component: async () => (await import('./connection-form.tsx')).ConnectionForm };

export const connectionsRoutes: RouteObject[] = [
  { path: 'connections', lazy: { Component: async () => (await import('./connections-page.tsx')).ConnectionsPage } },
  {
    path: 'connections/:name',
    lazy: { Component: async () => (await import('./connection-page.tsx')).ConnectionPage },
  },
  { path: 'connections/:name/edit', lazy: { ...form } },
  { path: 'new/connection', lazy: { ...form } },
];
