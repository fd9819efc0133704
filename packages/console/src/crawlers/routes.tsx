import type { RouteObject } from 'react-router';

const form = { Component: async () => (await import('./crawler-form.tsx')).CrawlerForm };

export const crawlersRoutes: RouteObject[] = [
  { path: 'crawlers', lazy: { Component: async () => (await import('./crawlers-page.tsx')).CrawlersPage } },
  { path: 'crawlers/:name', lazy: { Component: async () => (await import('./crawler-page.tsx')).CrawlerPage } },
  { path: 'crawlers/:name/edit', lazy: { ...form } },
  { path: 'new/crawler', lazy: { ...form } },
];
