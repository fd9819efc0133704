import type { RouteObject } from 'react-router';

export const registryRoutes: RouteObject[] = [
  { path: 'registry', lazy: async () => ({ Component: (await import('./registry-page.tsx')).RegistryPage }) },
  {
    path: 'registry/:registry/:name',
    lazy: async () => ({ Component: (await import('./schema-page.tsx')).SchemaPage }),
  },
  {
    path: 'registry/:registry/:name/edit',
    lazy: async () => ({ Component: (await import('./new-version.tsx')).NewVersionPage }),
  },
  { path: 'new/schema', lazy: async () => ({ Component: (await import('./new-schema.tsx')).NewSchemaPage }) },
];
