import { expect, it } from 'vitest';
import { quickUser } from '../support/in-process.ts';
import { describeInBrowser } from './harness/browser.ts';
import { openConsole } from './harness/open-console.ts';

const jobWith = (query) => `jobs:
  cheap:
    nodes:
      items: { kind: source, table: curated.items }
      picked: { kind: sql, inputs: [items], query: "${query}" }
      out: { kind: target, input: picked, table: marts.cheap }`;

describeInBrowser("a run's page", () => {
  it('follows a run, stops and retries it, and shows its rows, log and bookmarks', async () => {
    const user = quickUser();
    await user.ingest('items', { 'a.csv': 'id,price\n1,5\n2,7\n3,9\n' });
    await user.define(jobWith('from items where price = 0'));
    await user.ok('run', 'cheap');
    await user.define(jobWith('from items where price < (select sum(hash(range)) from range(1e15::bigint))'));
    const { page, goTo, expectRows, checkAccess } = await openConsole({ user });
    const click = (name, within = page) => within.getByRole('button', { name, exact: true }).click();
    const confirm = async (name) => {
      await click(name);
      await click(name, page.getByRole('dialog'));
    };
    const openTab = (name) => page.getByRole('tab', { name }).click();

    await goTo('Runs');
    await page.getByRole('searchbox', { name: 'Find by job' }).fill('cheap');
    await expectRows('Runs', [expect.arrayContaining(['cheap'])]);
    await page.getByRole('table', { name: 'Runs' }).getByRole('link').first().click();
    await click('Run again');
    await page.getByRole('row', { name: /Task 1.*so far/ }).waitFor();
    await confirm('Stop');
    await page.getByRole('row', { name: /Task 1.*Broken off after/ }).waitFor();

    await user.define(jobWith('from items where price < 8'));
    await click('Retry');
    await page.getByRole('region', { name: 'Rows per node' }).getByText('3 in, 2 out').waitFor();
    await page.getByText('Succeeded', { exact: true }).waitFor();
    await page.getByRole('row', { name: /Task 1.*\d m?s$/ }).waitFor();
    await page.getByText(/^\$0\.0\d+$/).waitFor();
    await checkAccess();
    await openTab('Log');
    await page.getByText('Committed marts.cheap: 2 rows added').waitFor();

    await openTab('Bookmarks');
    await expectRows('Bookmarks', [['items', 'curated.items', '1 of 1', '0']]);
    await confirm('Reset');
    await expectRows('Bookmarks', [['items', 'curated.items', '0 of 1', '1']]);
  });
});
