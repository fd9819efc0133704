import type { RouteObject } from 'react-router';

const form = async () => ({ Component: (await import('./workflow-form.tsx')).WorkflowForm });

export const workflowsRoutes: RouteObject[] = [
  { path: 'workflows', lazy: async () => ({ Component: (await import('./workflows-page.tsx')).WorkflowsPage }) },
  { path: 'workflows/:name', lazy: async () => ({ Component: (await import('./workflow-page.tsx')).WorkflowPage }) },
  { path: 'workflows/:name/edit', lazy: form },
  { path: 'new/workflow', lazy: form },
];
