import type { RouteObject } from 'react-router';

export const qualityRoutes: RouteObject[] = [
  { path: 'quality', lazy: { Component: async () => (await import('./quality-page.tsx')).QualityPage } },
  { path: 'quality/:name', lazy: { Component: async () => (await import('./ruleset-page.tsx')).RulesetPage } },
  { path: 'new/ruleset', lazy: { Component: async () => (await import('./new-ruleset-page.tsx')).NewRulesetPage } },
  { path: 'quality-results/:name', lazy: { Component: async () => (await import('./result-page.tsx')).ResultPage } },
];
