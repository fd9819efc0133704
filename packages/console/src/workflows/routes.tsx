import type { RouteObject } from 'react-router';

const form = { Component: async () => (await import('./workflow-form.tsx')).WorkflowForm };

export const workflowsRoutes: RouteObject[] = [
  { path: 'workflows', lazy: { Component: async () => (await import('./workflows-page.tsx')).WorkflowsPage } },
  { path: 'workflows/:name', lazy: { Component: async () => (await import('./workflow-page.tsx')).WorkflowPage } },
  { path: 'workflows/:name/edit', lazy: { ...form } },
  { path: 'new/workflow', lazy: { ...form } },
];
