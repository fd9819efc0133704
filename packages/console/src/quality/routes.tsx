import type { RouteObject } from 'react-router';

export const qualityRoutes: RouteObject[] = [
  { path: 'quality', lazy: async () => ({ Component: (await import('./quality-page.tsx')).QualityPage }) },
  { path: 'quality/:name', lazy: async () => ({ Component: (await import('./ruleset-page.tsx')).RulesetPage }) },
  { path: 'new/ruleset', lazy: async () => ({ Component: (await import('./new-ruleset-page.tsx')).NewRulesetPage }) },
  { path: 'quality-results/:name', lazy: async () => ({ Component: (await import('./result-page.tsx')).ResultPage }) },
];
