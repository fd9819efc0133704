import SpaceBetween from '@cloudscape-design/components/space-between';
import type { CrawlerDefinition } from '#core/definitions/definitions.ts';
import { DAILY } from '#core/triggers/schedule-parts.ts';
import { type Choice, ChoiceField, ChoicesField, plainChoices } from '../definitions/choice-fields.tsx';
import { type Bound, CheckField, fieldsOf, LinesField, NumberField, TextField } from '../definitions/fields.tsx';
import { Part } from '../definitions/form-layout.tsx';
import { FormPage } from '../definitions/form-page.tsx';
import { SideBySide } from '../definitions/list-fields.tsx';
import { useDefinitions } from '../definitions/use-definitions.ts';
import { ScheduleBuilder } from '../triggers/schedule-builder.tsx';

type Draft = Partial<CrawlerDefinition>;

const ON_SCHEMA_CHANGE: Choice<CrawlerDefinition['onSchemaChange']>[] = [
  { value: 'update', label: 'Update the table', description: 'Adds columns, and widens types where no value changes.' },
  { value: 'addColumns', label: 'Only add columns', description: 'Changes no type.' },
  { value: 'notify', label: 'Change nothing', description: 'Leaves new columns out, and raises an event.' },
];

const ON_GONE: Choice<CrawlerDefinition['onGone']>[] = [
  { value: 'deprecate', label: 'Mark it as deprecated' },
  { value: 'delete', label: 'Hide it until it is back' },
  { value: 'log', label: 'Leave it listed' },
];

const useNames = (kind: 'connection' | 'classifier') =>
  plainChoices(useDefinitions(kind).data?.flatMap(({ name, definition }) => (definition ? name : [])) ?? []);

function Source(draft: Bound<Draft>) {
  const field = fieldsOf(draft);
  const { connection } = draft.value;
  const connections = useNames('connection').map((choice) => ({ ...choice, description: 'Connection' }));
  return (
    <Part title="What to crawl">
      <ChoiceField
        label="Source"
        choices={[{ value: ':files', label: 'Files' }, ...connections]}
        value={connection ?? ':files'}
        onChange={(chosen) => field('connection').onChange(chosen === ':files' ? undefined : chosen)}
      />
      <LinesField
        label="Paths"
        description={
          connection
            ? 'One on each line: schema/table, with % for any text.'
            : 'One on each line: a folder or file of the lake, or s3://bucket/folder.'
        }
        placeholder={connection ? 'public/%' : 'raw/partners'}
        {...field('paths')}
      />
      <LinesField
        label="Leave out"
        description={`Optional. One pattern on each line, such as ${connection ? 'public/old_%' : '*.md or archive/'}.`}
        {...field('excludes')}
      />
    </Part>
  );
}

function Tables(draft: Bound<Draft>) {
  const field = fieldsOf(draft);
  const classifiers = useNames('classifier');
  return (
    <Part title="Its tables">
      <SideBySide>
        <TextField label="Database" description="It is made if it is new." placeholder="raw" {...field('database')} />
        <TextField
          label="Table prefix"
          description="Optional. What their names start with."
          {...field('tablePrefix')}
        />
      </SideBySide>
      {draft.value.connection ? (
        <CheckField label="Name tables as Glue does" description="database_schema_table" {...field('fullNames')} />
      ) : (
        <SideBySide>
          <ChoicesField
            label="Classifiers"
            description="Optional. Tried in order, before the built-in formats."
            placeholder="Choose"
            choices={classifiers}
            {...field('classifiers')}
          />
          <NumberField
            label="Table level"
            description="Optional. The depth of their folders; the bucket or lake is 1."
            {...field('tableLevel')}
          />
        </SideBySide>
      )}
      <SideBySide>
        {!draft.value.connection && (
          <ChoiceField label="When columns change" choices={ON_SCHEMA_CHANGE} {...field('onSchemaChange')} />
        )}
        <ChoiceField label="When a table's data is gone" choices={ON_GONE} {...field('onGone')} />
      </SideBySide>
    </Part>
  );
}

function Fields(draft: Bound<Draft>) {
  const field = fieldsOf(draft);
  const { connection, schedule } = draft.value;
  const setSchedule = field('schedule').onChange;
  return (
    <SpaceBetween size="m">
      <Source {...draft} />
      <Tables {...draft} />
      <Part title="When it runs">
        {!connection && <CheckField label="As files arrive" {...field('onEvents')} />}
        <CheckField
          label="On a schedule"
          value={schedule !== undefined}
          onChange={(on) => setSchedule(on ? DAILY : undefined)}
        />
        {schedule !== undefined && <ScheduleBuilder value={schedule} onChange={setSchedule} />}
      </Part>
    </SpaceBetween>
  );
}

const toDraft = (definition?: Draft): Draft => definition ?? { onSchemaChange: 'update', onGone: 'deprecate' };

/** What the form hides for the chosen source is left out. */
function toDefinition({ onEvents, tableLevel, classifiers, onSchemaChange, fullNames, ...shared }: Draft): Draft {
  return shared.connection
    ? { ...shared, fullNames }
    : { ...shared, onEvents, tableLevel, classifiers, onSchemaChange };
}

export const CrawlerForm = () => (
  <FormPage kind="crawler" toDraft={toDraft} toDefinition={toDefinition} Fields={Fields} />
);
