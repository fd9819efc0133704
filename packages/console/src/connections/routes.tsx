import type { RouteObject } from 'react-router';

const form = async () => ({ Component: (await import('./connection-form.tsx')).ConnectionForm });

export const connectionsRoutes: RouteObject[] = [
  { path: 'connections', lazy: async () => ({ Component: (await import('./connections-page.tsx')).ConnectionsPage }) },
  {
    path: 'connections/:name',
    lazy: async () => ({ Component: (await import('./connection-page.tsx')).ConnectionPage }),
  },
  { path: 'connections/:name/edit', lazy: form },
  { path: 'new/connection', lazy: form },
];
