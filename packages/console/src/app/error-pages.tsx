import { useRouteError } from 'react-router';
import { Link } from '../ui/link.tsx';
import { Failure } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { paths } from './paths.ts';

export const MissingPage = () => (
  <Page title="No such page">
    <Link to={paths.home}>Go to the home page</Link>
  </Page>
);

export const BrokenPage = () => (
  <Page title="This page failed">
    <Failure error={useRouteError()} onRetry={() => location.reload()} />
  </Page>
);
