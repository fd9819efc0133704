import type { RouteObject } from 'react-router';

const form = { Component: async () => (await import('./trigger-form.tsx')).TriggerForm };

export const triggersRoutes: RouteObject[] = [
  { path: 'triggers', lazy: { Component: async () => (await import('./triggers-page.tsx')).TriggersPage } },
  { path: 'triggers/:name', lazy: { Component: async () => (await import('./trigger-page.tsx')).TriggerPage } },
  { path: 'triggers/:name/edit', lazy: { ...form } },
  { path: 'new/trigger', lazy: { ...form } },
];
