import type { RouteObject } from 'react-router';

const form = { Component: async () => (await import('./classifier-form.tsx')).ClassifierForm };

export const classifiersRoutes: RouteObject[] = [
  { path: 'classifiers', lazy: { Component: async () => (await import('./classifiers-page.tsx')).ClassifiersPage } },
  {
    path: 'classifiers/:name',
    lazy: { Component: async () => (await import('./classifier-page.tsx')).ClassifierPage },
  },
  { path: 'classifiers/:name/edit', lazy: { ...form } },
  { path: 'new/classifier', lazy: { ...form } },
];
