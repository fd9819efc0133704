import type { ClassifierDefinition } from '#core/definitions/definitions.ts';
import type { Output } from '../api/call.ts';
import { useCall } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { Links, ListPage } from '../definitions/definition-pages.tsx';

export const FORMAT_NAMES: Record<ClassifierDefinition['kind'], string> = {
  csv: 'CSV',
  json: 'JSON',
  xml: 'XML',
  grok: 'Grok',
};

export const ANY_FILE = 'All but those of other formats';

export const ClassifiersPage = () => (
  <ListPage<Output<'listClassifiers'>[number]>
    kind="classifier"
    description="A classifier tells a crawler how to read files that the built-in formats do not fit."
    query={useCall('listClassifiers', {})}
    columns={[
      { header: 'Format', cell: ({ definition }) => definition && FORMAT_NAMES[definition.kind] },
      { header: 'Files', cell: ({ definition }) => definition?.files ?? ANY_FILE },
      { header: 'Crawlers', cell: ({ crawlers }) => <Links names={crawlers} to={paths.crawler} /> },
    ]}
  />
);
