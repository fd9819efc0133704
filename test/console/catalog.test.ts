import { expect, it } from 'vitest';
import { quickUser } from '../support/in-process.ts';
import { describeInBrowser } from './harness/browser.ts';
import { openConsole } from './harness/open-console.ts';

describeInBrowser('the catalog', () => {
  it("adds a table by hand, finds it by a column, and edits it without undoing someone else's change", async () => {
    const user = quickUser();
    await user.drop({ 'raw/refunds/a.csv': '1,007\n' });
    const { page, goTo, expectRows, checkAccess } = await openConsole({ user });
    const click = (name, role = 'button') => page.getByRole(role, { name, exact: true }).click();
    const field = (name) => page.getByLabel(name, { exact: true }).and(page.locator('input'));

    await goTo('Catalog');
    await click('Add table', 'link');
    await field('Database').fill('shop');
    await field('Table name').fill('Refunds');
    await field('Location').fill('raw/refunds');
    await field('Column name').fill('qty');
    await click('Add column');
    await field('Column name').last().fill('voucher');
    await click('Add table');
    await click('Sample rows', 'tab');
    await expectRows('Sample rows', [['1', '007']]);

    await goTo('Catalog');
    await field('Search tables, columns and comments').fill('vouch');
    await expectRows('Tables', [['shop.refundsColumns: voucher', '1', '2', '0', '1', '6 B']]);
    await checkAccess();
    await click('shop.refunds', 'link');
    await click('Edit schema', 'link');
    await field('Name: qty').fill('quantity');
    await user.ok('alter', 'shop.refunds', '--rename', 'qty=pieces');
    await click('Save');
    await page.getByRole('alert').getByText('changed by someone else').waitFor();
    await click('Start again from the latest');
    await field('Type: pieces').click();
    await click('bigint', 'option');
    await checkAccess();
    await click('Save');

    await click('Versions', 'tab');
    await page
      .getByRole('list', { name: 'Differences' })
      .getByText('Changed column pieces from string to bigint.')
      .waitFor();
    expect(await user.json('query', 'from shop.refunds')).toEqual([{ pieces: 1, voucher: '007' }]);
  });
});
