import { Page } from '../ui/page.tsx';
import { RunsTable } from './runs-table.tsx';

export const RunsPage = () => (
  <Page title="Runs" description="Every run of your jobs, and every load of a table's files.">
    <RunsTable />
  </Page>
);
