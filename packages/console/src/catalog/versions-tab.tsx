import Container from '@cloudscape-design/components/container';
import Header from '@cloudscape-design/components/header';
import Select from '@cloudscape-design/components/select';
import SpaceBetween from '@cloudscape-design/components/space-between';
import type { Output } from '../api/call.ts';
import { useCall } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { None, Time } from '../ui/format.tsx';
import { Link } from '../ui/link.tsx';
import { type Column, ListTable } from '../ui/list-table.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Row } from '../ui/page.tsx';
import { useUrlState } from '../ui/url-state.ts';
import type { TabProps } from './described-table.ts';

const COLUMNS: Column<Output<'listTableVersions'>[number]>[] = [
  { header: 'Version', cell: ({ version }) => version },
  { header: 'Made', cell: ({ createdAt }) => <Time at={createdAt} /> },
  { header: 'Changes', cell: ({ changes }) => <span className="prose">{changes.join('\n')}</span> },
  { header: 'Run', cell: ({ runId }) => (runId ? <Link to={paths.run(runId)}>{runId}</Link> : <None />) },
];

export function VersionsTab({ table: { table } }: TabProps) {
  return (
    <Loaded query={useCall('listTableVersions', { table })}>
      {(versions) => (
        <SpaceBetween size="m">
          {versions.length > 1 && <Comparison table={table} numbers={versions.map(({ version }) => String(version))} />}
          <ListTable title="Versions" items={versions} columns={COLUMNS} empty="The first file that loads makes one." />
        </SpaceBetween>
      )}
    </Loaded>
  );
}

/** `numbers` are newest first. */
function Comparison({ table, numbers }: { table: string; numbers: string[] }) {
  const [from, setFrom] = useUrlState('from', numbers[1]);
  const [to, setTo] = useUrlState('to', numbers[0]);
  const query = useCall('compareTableVersions', { table, from: Number(from), to: Number(to) });
  const optionOf = (value: string) => ({ value, label: `Version ${value}` });
  const picker = (label: string, chosen: string, choose: (number: string) => void) => (
    <Select
      inlineLabelText={label}
      selectedOption={optionOf(chosen)}
      options={numbers.map(optionOf)}
      onChange={({ detail }) => choose(detail.selectedOption.value ?? chosen)}
    />
  );
  const pickers = (
    <Row>
      {picker('From', from, setFrom)}
      {picker('To', to, setTo)}
    </Row>
  );
  return (
    <Container header={<Header actions={pickers}>Compare</Header>}>
      <Loaded query={query}>
        {(changes) => (
          <ul className="prose" aria-label="Differences" style={{ margin: 0, paddingInlineStart: 20 }}>
            {(changes.length > 0 ? changes : ['No change.']).map((change) => (
              <li key={change}>{change}</li>
            ))}
          </ul>
        )}
      </Loaded>
    </Container>
  );
}
