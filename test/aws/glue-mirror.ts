import { Glue } from '@aws-sdk/client-glue';
import { describe, expect, it } from 'vitest';
import { emulatorClientSettings } from '../../scripts/aws/deploy-to-emulator.ts';
import { uniqueName } from '../support/user.ts';
import { PATIENCE } from './harness/stage.ts';

export const MIRROR_PROPERTIES = { glueCatalogPrefix: 'lake_' };

const DatabaseName = 'lake_curated';

export function glueMirror(open) {
  describe("the mirror in the account's Glue Data Catalog", () => {
    const glue = () => new Glue(emulatorClientSettings(open().proxy.endpoint));
    const typesOf = ({ StorageDescriptor }) =>
      StorageDescriptor.Columns.map(({ Name, Type }) => `${Name} ${Type}`).join();
    async function mirrored(Name) {
      const { Table } = await glue().getTable({ DatabaseName, Name });
      const { Partitions } = await glue().getPartitions({ DatabaseName, TableName: Name });
      const partitions = Partitions.map((each) => [...each.Values, each.StorageDescriptor.Location, typesOf(each)]);
      return { types: typesOf(Table), partitions: partitions.sort() };
    }

    it('follows new partitions, wider types and partitions that go', async () => {
      const [stage, table] = [open(), uniqueName('mirrored')];
      const folder = `s3://${stage.config.bucket}/curated/${table}`;
      const becomes = (types, ...days) =>
        expect
          .poll(() => mirrored(table), PATIENCE)
          .toEqual({ types, partitions: days.map((day) => [day, `${folder}/day=${day}/`, types]) });

      await stage.put(`landing/${table}/day=1/a.csv`, 'id\n1\n');
      await becomes('id bigint', '1');
      await stage.put(`landing/${table}/day=2/b.csv`, 'id\n2.5\n');
      await becomes('id double', '1', '2');
      await stage.user.ok('forget', `landing/${table}/day=1/a.csv`);
      await becomes('id double', '2');
    });

    it('leaves alone a table that it did not create, and takes the name once it is free', async () => {
      const [stage, Name] = [open(), uniqueName('theirs')];
      await glue()
        .createDatabase({ DatabaseInput: { Name: DatabaseName } })
        .catch(() => undefined);
      await glue().createTable({
        DatabaseName,
        TableInput: { Name, StorageDescriptor: { Columns: [{ Name: 'own', Type: 'int' }] } },
      });
      await stage.put(`landing/${Name}/day=1/a.csv`, 'id\n1\n');
      await stage.expectIds(Name, [1]);

      expect((await stage.invoke('mirror', { detail: { table: `curated.${Name}` } })).FunctionError).toBeUndefined();
      expect(await mirrored(Name)).toEqual({ types: 'own int', partitions: [] });
      await glue().deleteTable({ DatabaseName, Name });
      await stage.invoke('mirror');
      expect(await mirrored(Name)).toMatchObject({ types: 'id bigint' });
    });
  });
}
