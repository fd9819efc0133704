import type { RouteObject } from 'react-router';

export const catalogRoutes: RouteObject[] = [
  { path: 'catalog', lazy: { Component: async () => (await import('./catalog-page.tsx')).CatalogPage } },
  { path: 'catalog/:name', lazy: { Component: async () => (await import('./table-page.tsx')).TablePage } },
  { path: 'catalog/:name/edit', lazy: { Component: async () => (await import('./edit-page.tsx')).EditPage } },
  { path: 'new/table', lazy: { Component: async () => (await import('./new-table-page.tsx')).NewTablePage } },
];
