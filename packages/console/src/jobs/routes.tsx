import type { RouteObject } from 'react-router';

const handle = { isWide: true };

export const jobsRoutes: RouteObject[] = [
  { path: 'jobs', lazy: async () => ({ Component: (await import('./jobs-page.tsx')).JobsPage }) },
  { path: 'jobs/:name', handle, lazy: async () => ({ Component: (await import('./job-page.tsx')).JobPage }) },
  { path: 'new/job', handle, lazy: async () => ({ Component: (await import('./job-page.tsx')).NewJobPage }) },
];
