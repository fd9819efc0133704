import SideNavigation, { type SideNavigationProps } from '@cloudscape-design/components/side-navigation';
import { useLocation } from 'react-router';
import { hrefOf, paths } from './paths.ts';

const link = (text: string, path: string): SideNavigationProps.Link => ({ type: 'link', text, href: hrefOf(path) });

const ITEMS: SideNavigationProps.Item[] = [
  link('Home', paths.home),
  link('Catalog', paths.catalog),
  link('SQL', paths.notebooks),
  { type: 'divider' },
  link('Jobs', paths.jobs),
  link('Runs', paths.runs),
  link('Triggers', paths.triggers),
  link('Workflows', paths.workflows),
  link('Quality', paths.quality),
  { type: 'divider' },
  link('Crawlers', paths.crawlers),
  link('Classifiers', paths.classifiers),
  link('Connections', paths.connections),
  link('Schema registry', paths.registry),
];

export function Navigation() {
  const [, section] = useLocation().pathname.split('/');
  return <SideNavigation items={ITEMS} activeHref={hrefOf(`/${section}`)} />;
}
