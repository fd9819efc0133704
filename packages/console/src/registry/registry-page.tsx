import Button from '@cloudscape-design/components/button';
import SpaceBetween from '@cloudscape-design/components/space-between';
import { count } from '#core/count.ts';
import { call, type Output } from '../api/call.ts';
import { refresh, useCall } from '../api/hooks.ts';
import { hrefOf, paths } from '../app/paths.ts';
import { Confirm } from '../ui/confirm.tsx';
import { formatCount, None, Time } from '../ui/format.tsx';
import { Link } from '../ui/link.tsx';
import { type Column, ListTable } from '../ui/list-table.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { FORMAT_NAMES } from './schema-fields.tsx';

type Listing = Output<'listSchemas'>;

const SCHEMA_COLUMNS: Column<Listing['schemas'][number]>[] = [
  { header: 'Name', sortBy: 'name', cell: (schema) => <Link to={paths.schema(schema)}>{schema.name}</Link> },
  { header: 'Registry', sortBy: 'registry', cell: ({ registry }) => registry },
  { header: 'Format', sortBy: 'format', cell: ({ format }) => FORMAT_NAMES[format] },
  { header: 'Compatibility', cell: ({ compatibility }) => compatibility },
  { header: 'Latest version', cell: ({ latestVersion }) => latestVersion || <None /> },
  { header: 'Changed', sortBy: 'updatedAt', cell: ({ updatedAt }) => <Time at={updatedAt} /> },
];

const REGISTRY_COLUMNS: Column<Listing['registries'][number]>[] = [
  { header: 'Name', sortBy: 'name', cell: ({ name }) => name },
  { header: 'Schemas', sortBy: 'schemas', cell: ({ schemas }) => formatCount(schemas) },
  { header: 'Description', cell: ({ description }) => description || <None /> },
  {
    header: 'Actions',
    cell: ({ name, schemas }) => (
      <Confirm
        key={name}
        title={`Delete registry ${name}?`}
        action="Delete"
        onConfirm={() => call('deleteRegistry', { name }).finally(refresh)}
      >
        {schemas === 0 ? 'It is empty.' : `This deletes ${count(schemas, 'schema')} and every version, for good.`}
      </Confirm>
    ),
  },
];

export function RegistryPage() {
  const create = (
    <Button variant="primary" href={hrefOf(paths.newSchema)}>
      Create schema
    </Button>
  );
  return (
    <Page
      title="Schema registry"
      description="Keeps versions of Avro, JSON and Protobuf schemas, and refuses those that would break readers."
      actions={create}
    >
      <Loaded query={useCall('listSchemas', {})}>
        {({ schemas, registries }) => (
          <SpaceBetween size="m">
            <ListTable
              title="Schemas"
              items={schemas}
              columns={SCHEMA_COLUMNS}
              textOf={({ registry, name }) => `${registry}/${name}`}
              empty="Create one here, or define it in mastic.yaml."
            />
            {registries.length > 0 && <ListTable title="Registries" items={registries} columns={REGISTRY_COLUMNS} />}
          </SpaceBetween>
        )}
      </Loaded>
    </Page>
  );
}
