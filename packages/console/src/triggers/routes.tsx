import type { RouteObject } from 'react-router';

const form = async () => ({ Component: (await import('./trigger-form.tsx')).TriggerForm });

export const triggersRoutes: RouteObject[] = [
  { path: 'triggers', lazy: async () => ({ Component: (await import('./triggers-page.tsx')).TriggersPage }) },
  { path: 'triggers/:name', lazy: async () => ({ Component: (await import('./trigger-page.tsx')).TriggerPage }) },
  { path: 'triggers/:name/edit', lazy: form },
  { path: 'new/trigger', lazy: form },
];
