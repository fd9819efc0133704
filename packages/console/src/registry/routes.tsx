import type { RouteObject } from 'react-router';

export const registryRoutes: RouteObject[] = [
  { path: 'registry', lazy: { Component: async () => (await import('./registry-page.tsx')).RegistryPage } },
  { path: 'registry/:registry/:name', lazy: { Component: async () => (await import('./schema-page.tsx')).SchemaPage } },
  {
    path: 'registry/:registry/:name/edit',
    lazy: { Component: async () => (await import('./new-version.tsx')).NewVersionPage },
  },
  { path: 'new/schema', lazy: { Component: async () => (await import('./new-schema.tsx')).NewSchemaPage } },
];
