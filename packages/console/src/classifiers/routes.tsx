import type { RouteObject } from 'react-router';

const form = async () => ({ Component: (await import('./classifier-form.tsx')).ClassifierForm });

export const classifiersRoutes: RouteObject[] = [
  { path: 'classifiers', lazy: async () => ({ Component: (await import('./classifiers-page.tsx')).ClassifiersPage }) },
  {
    path: 'classifiers/:name',
    lazy: async () => ({ Component: (await import('./classifier-page.tsx')).ClassifierPage }),
  },
  { path: 'classifiers/:name/edit', lazy: form },
  { path: 'new/classifier', lazy: form },
];
