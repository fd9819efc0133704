import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratchFolder } from '../support/cli.ts';
import { uniqueName } from '../support/user.ts';

const avro = (...fields) => JSON.stringify({ type: 'record', name: 'Order', fields });
const id = { name: 'id', type: 'long' };
const zip = { name: 'zip', type: 'string' };
const due = { name: 'due', type: ['null', { type: 'int', logicalType: 'date' }], default: null };

export function registryScenarios(openUser) {
  it('gives a table the columns of a schema, follows its versions, and refuses one that breaks readers', async () => {
    const user = await openUser();
    const table = uniqueName('orders');
    const schema = `shop/${table}`;
    await user.define(`schemas: { ${schema}: { file: order.avsc } }\ntables: { ${table}: { schema: ${schema} } }`, {
      'order.avsc': avro(id, zip),
    });
    await user.ingest(table, { 'a.csv': 'zip,id\n10115,1\n' });
    const folder = scratchFolder({ 'good.avsc': avro(id, zip, due), 'bad.avsc': avro({ ...id, type: 'int' }, zip) });

    const refused = await user.run('registry', 'add', schema, join(folder, 'bad.avsc'));
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('field id can be long in version 1') });
    expect((await user.ok('registry', 'add', schema, join(folder, 'good.avsc'))).stdout).toContain('version 2');
    expect(await user.json('query', `select *, typeof(due) as type from ${table}`)).toEqual([
      { id: 1, zip: '10115', due: null, type: 'DATE' },
    ]);
    expect((await user.run('registry', 'delete', schema)).stderr).toContain(`landing.${table}`);
  });
}
