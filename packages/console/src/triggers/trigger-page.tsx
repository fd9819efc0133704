import { call, type Output } from '../api/call.ts';
import { ActButton } from '../definitions/act-button.tsx';
import { DefinitionYaml, DetailPage, Summary } from '../definitions/definition-pages.tsx';
import { Owner } from '../definitions/owner.tsx';
import { isUnderWay, useHistory } from '../definitions/use-history.tsx';
import { formatCount, Time } from '../ui/format.tsx';
import { type Column, ListTable } from '../ui/list-table.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { UrlTabs } from '../ui/url-tabs.tsx';
import { FIRING_COLUMNS, Next, Runnables, Steps } from './firings.tsx';
import { NextTimes } from './next-times.tsx';

type Trigger = Output<'describeTrigger'>;

const COLUMNS: Column<Trigger['firings'][number]>[] = [
  { header: 'Fired', cell: ({ startedAt }) => <Time at={startedAt} /> },
  ...FIRING_COLUMNS,
  { header: 'Steps', cell: Steps },
];

const Buttons = ({ opened: { name, revision }, enabled }: Trigger) => (
  <>
    <ActButton act={() => call('enableTrigger', { name, revision, enabled: !enabled })}>
      {enabled ? 'Disable' : 'Enable'}
    </ActButton>
    <ActButton primary act={() => call('fireTrigger', { name })} hindrance={!enabled && 'Enable it first.'}>
      Fire now
    </ActButton>
  </>
);

const factsOf = ({ opened, fires, start, enabled, next, gathered }: Trigger) => ({
  Fires: gathered ? `${fires}; ${formatCount(gathered)} gathered so far` : fires,
  Starts: <Runnables all={start} />,
  Next: next.length > 0 ? <NextTimes times={next} /> : <Next enabled={enabled} />,
  'Defined in': <Owner opened={opened} />,
});

export function TriggerPage() {
  const { name, query, older } = useHistory('describeTrigger', ({ firings }) => isUnderWay(firings));
  const tabsOf = ({ firings, opened }: Trigger) => [
    {
      id: 'firings',
      label: 'Firings',
      content: (
        <ListTable
          title="Firings"
          items={firings}
          columns={COLUMNS}
          actions={older(firings.length)}
          empty="It has not fired yet."
        />
      ),
    },
    { id: 'yaml', label: 'YAML', content: <DefinitionYaml opened={opened} /> },
  ];
  return (
    <DetailPage
      kind="trigger"
      name={name}
      opened={query.data?.opened}
      actions={query.data && <Buttons {...query.data} />}
    >
      <Loaded query={query}>
        {(trigger) => (
          <Summary facts={factsOf(trigger)}>
            <UrlTabs tabs={tabsOf(trigger)} />
          </Summary>
        )}
      </Loaded>
    </DetailPage>
  );
}
