import Button from '@cloudscape-design/components/button';
import { useParams } from 'react-router';
import { useCall } from '../api/hooks.ts';
import { hrefOf, paths } from '../app/paths.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { ResultView } from './result-view.tsx';

export function ResultPage() {
  const { name: id = '' } = useParams();
  const query = useCall('readQualityResult', { id });
  const { ruleset, table, runId } = query.data ?? {};
  const parents: [string, string][] = [['Quality', paths.quality]];
  if (ruleset) parents.push([ruleset, paths.ruleset(ruleset)]);
  const actions = (
    <>
      {table && <Button href={hrefOf(paths.table(table))}>Open the table</Button>}
      {runId && <Button href={hrefOf(paths.run(runId))}>Open the run</Button>}
    </>
  );
  return (
    <Page title={`Result ${id}`} parents={parents} actions={actions}>
      <Loaded query={query}>{(result) => <ResultView result={result} />}</Loaded>
    </Page>
  );
}
