import { expect, it } from 'vitest';
import { quickUser } from '../support/in-process.ts';
import { describeInBrowser } from './harness/browser.ts';
import { openConsole } from './harness/open-console.ts';

describeInBrowser('quality', () => {
  it('recommends rules, runs those picked, and shows failing rows and the score over time', async () => {
    const user = quickUser();
    await user.ingest('items', { 'a.csv': 'id,price\n1,5\n2,7\n3,9\n' });
    const { page, goTo, expectRows, checkAccess } = await openConsole({ user });
    const click = (name) => page.getByRole('button', { name, exact: true }).click();
    const openTab = (name) => page.getByRole('tab', { name }).click();
    await goTo('Quality');
    await page.getByRole('link', { name: 'Create ruleset' }).click();
    await page.getByRole('button', { name: 'Choose a table' }).click();
    await page.getByRole('option', { name: 'curated.items' }).click();

    await click('Recommend rules');
    await click('Pick none');
    await page.getByRole('checkbox', { name: 'IsUnique "id"' }).check();
    await page.getByRole('checkbox', { name: 'ColumnValues "price" >= 0' }).check();
    await click('Add 2 rules');
    await click('Save');
    await click('Run');
    await page.getByText('2 of 2 rules passed').waitFor();

    await user.ingest('items', { 'b.csv': 'id,price\n4,-1\n' });
    await click('Run');
    await page.getByText('1 of 2 rules passed').waitFor();
    await expectRows('Rows that fail ColumnValues', [expect.arrayContaining(['4', '-1'])]);
    await checkAccess();

    await openTab('History');
    await page.getByRole('application', { name: 'Score over time' }).waitFor();
    expect(await user.json('quality', 'history', 'items_rules')).toMatchObject([{ score: 0.5 }, { score: 1 }]);

    await openTab('Rules');
    await page.getByRole('textbox', { name: 'Rules' }).fill('Rules = [\n  IsUniqe "id"\n]');
    await page.getByText('Line 2, column 3: There is no rule type IsUniqe. Did you mean IsUnique?').waitFor();
  });
});
