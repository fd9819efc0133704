import Alert from '@cloudscape-design/components/alert';
import SpaceBetween from '@cloudscape-design/components/space-between';
import type { Output } from '../api/call.ts';
import { useCall } from '../api/hooks.ts';
import { ChoiceField } from '../definitions/choice-fields.tsx';
import { SideBySide } from '../definitions/list-fields.tsx';
import { Empty, Loaded } from '../ui/loaded.tsx';
import { TextComparison } from '../ui/text-comparison.tsx';
import { useUrlState } from '../ui/url-state.ts';

const Verdict = ({ reader, writer, problems }: Output<'compareSchemaVersions'>['verdicts'][number]) => (
  <Alert type={problems.length > 0 ? 'warning' : 'success'}>
    Version {reader} {problems.length > 0 ? 'cannot' : 'can'} read data written with version {writer}.
    {problems.length > 0 && (
      <ul>
        {problems.map((problem) => (
          <li key={problem}>{problem}</li>
        ))}
      </ul>
    )}
  </Alert>
);

export function CompareVersions({ registry, name, versions }: Output<'describeSchema'>) {
  const choices = versions.map(({ number }) => ({ value: String(number), label: `Version ${number}` }));
  const [base, setBase] = useUrlState('from', choices[1]?.value);
  const [version, setVersion] = useUrlState('to', choices[0]?.value);
  const pair = { registry, name, base: Number(base), version: Number(version) };
  const query = useCall('compareSchemaVersions', pair, { enabled: versions.length > 1 });
  if (versions.length < 2) return <Empty title="Nothing to compare">That takes two versions.</Empty>;
  return (
    <SpaceBetween size="m">
      <SideBySide>
        <ChoiceField label="From" choices={choices} value={base} onChange={setBase} />
        <ChoiceField label="To" choices={choices} value={version} onChange={setVersion} />
      </SideBySide>
      <Loaded query={query}>
        {({ before, after, verdicts }) => (
          <SpaceBetween size="m">
            <SideBySide>
              {verdicts.map((verdict) => (
                <Verdict key={verdict.reader} {...verdict} />
              ))}
            </SideBySide>
            <TextComparison before={[`Version ${base}`, before]} after={[`Version ${version}`, after]} />
          </SpaceBetween>
        )}
      </Loaded>
    </SpaceBetween>
  );
}
