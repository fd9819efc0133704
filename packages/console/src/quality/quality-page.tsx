import Button from '@cloudscape-design/components/button';
import type { Opened } from '#core/definitions/read-definitions.ts';
import type { Output } from '../api/call.ts';
import { useCall } from '../api/hooks.ts';
import { hrefOf, paths } from '../app/paths.ts';
import { Owner } from '../definitions/owner.tsx';
import { useDefinitions } from '../definitions/use-definitions.ts';
import { None, Time } from '../ui/format.tsx';
import { Link } from '../ui/link.tsx';
import { type Column, ListTable } from '../ui/list-table.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { QualityHistory } from './quality-history.tsx';
import { Score } from './score.tsx';

const COLUMNS: Column<Opened<'ruleset'> & { latest?: Output<'listLatestScores'>[number] }>[] = [
  { header: 'Name', cell: ({ name }) => <Link to={paths.ruleset(name)}>{name}</Link>, sortBy: 'name' },
  { header: 'Table', cell: ({ definition }) => definition?.table ?? <None /> },
  { header: 'Latest score', cell: ({ latest }) => (latest ? <Score result={latest} /> : <None />) },
  { header: 'Checked', cell: ({ latest }) => <Time at={latest?.time} /> },
  { header: 'Defined in', cell: (opened) => <Owner opened={opened} /> },
];

export function QualityPage() {
  const results = useCall('listLatestScores', {}).data;
  const latestOf = (name: string) => results?.find(({ ruleset }) => ruleset === name);
  const create = (
    <Button variant="primary" href={hrefOf(paths.newRuleset())}>
      Create ruleset
    </Button>
  );
  return (
    <Page title="Quality" description="Rules that your tables should pass, and how they did." actions={create}>
      <Loaded query={useDefinitions('ruleset')}>
        {(rulesets) => (
          <ListTable
            title="Rulesets"
            items={rulesets.map((ruleset) => ({ ...ruleset, latest: latestOf(ruleset.name) }))}
            columns={COLUMNS}
            pageSize={10}
            textOf={({ name, definition }) => `${name} ${definition?.table ?? ''}`}
            empty={<Link to={paths.newRuleset()}>Have rules recommended for a table</Link>}
          />
        )}
      </Loaded>
      <QualityHistory />
    </Page>
  );
}
