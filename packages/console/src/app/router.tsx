import { createBrowserRouter } from 'react-router';
import { catalogRoutes } from '../catalog/routes.tsx';
import { classifiersRoutes } from '../classifiers/routes.tsx';
import { connectionsRoutes } from '../connections/routes.tsx';
import { crawlersRoutes } from '../crawlers/routes.tsx';
import { homeRoutes } from '../home/routes.tsx';
import { jobsRoutes } from '../jobs/routes.tsx';
import { notebookRoutes } from '../notebook/routes.tsx';
import { qualityRoutes } from '../quality/routes.tsx';
import { registryRoutes } from '../registry/routes.tsx';
import { runsRoutes } from '../runs/routes.tsx';
import { triggersRoutes } from '../triggers/routes.tsx';
import { Spinning } from '../ui/loaded.tsx';
import { workflowsRoutes } from '../workflows/routes.tsx';
import { BrokenPage, MissingPage } from './error-pages.tsx';
import { Frame } from './frame.tsx';
import { BASE_PATH } from './paths.ts';

// Each `lazy` is a function: with an object, React Router shows a blank page when the import fails.
const pages = [
  ...homeRoutes,
  ...catalogRoutes,
  ...crawlersRoutes,
  ...classifiersRoutes,
  ...connectionsRoutes,
  ...registryRoutes,
  ...jobsRoutes,
  ...runsRoutes,
  ...triggersRoutes,
  ...workflowsRoutes,
  ...qualityRoutes,
  ...notebookRoutes,
  { path: '*', Component: MissingPage },
];

export const router = createBrowserRouter(
  [{ Component: Frame, children: [{ ErrorBoundary: BrokenPage, HydrateFallback: Spinning, children: pages }] }],
  { basename: BASE_PATH },
);
