import type { RouteObject } from 'react-router';

const form = async () => ({ Component: (await import('./crawler-form.tsx')).CrawlerForm });

export const crawlersRoutes: RouteObject[] = [
  { path: 'crawlers', lazy: async () => ({ Component: (await import('./crawlers-page.tsx')).CrawlersPage }) },
  { path: 'crawlers/:name', lazy: async () => ({ Component: (await import('./crawler-page.tsx')).CrawlerPage }) },
  { path: 'crawlers/:name/edit', lazy: form },
  { path: 'new/crawler', lazy: form },
];
