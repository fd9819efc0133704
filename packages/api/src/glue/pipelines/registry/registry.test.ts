import { expect, it } from 'vitest';
import { openApi, refusal } from '../../../testing/open-api.ts';

const record = (...fields) =>
  JSON.stringify({ type: 'record', name: 'Order', fields: [{ name: 'id', type: 'long' }, ...fields] });

it('keeps registries, schemas, versions and their metadata', async () => {
  const { glue } = await openApi();
  const { RegistryArn } = await glue.createRegistry({ RegistryName: 'shop' });
  const schema = {
    RegistryId: { RegistryArn },
    SchemaName: 'orders',
    DataFormat: 'AVRO',
    SchemaDefinition: record(),
    Tags: { team: 'a' },
  };
  const { SchemaArn, SchemaVersionId } = await glue.createSchema(schema);
  const SchemaId = { SchemaArn };
  const register = (SchemaDefinition) => glue.registerSchemaVersion({ SchemaId, SchemaDefinition });

  await expect(glue.createSchema(schema)).rejects.toMatchObject(refusal('AlreadyExistsException'));
  await expect(register(record({ name: 'note', type: 'string' }))).rejects.toMatchObject(
    refusal('InvalidInputException', /note/),
  );
  expect((await register(record({ name: 'note', type: 'string', default: '' }))).VersionNumber).toBe(2);
  expect((await glue.getSchemaVersion({ SchemaId, SchemaVersionNumber: { LatestVersion: true } })).VersionNumber).toBe(
    2,
  );
  expect(await glue.getSchemaByDefinition({ SchemaId, SchemaDefinition: record() })).toMatchObject({ SchemaVersionId });
  expect((await glue.checkSchemaVersionValidity({ DataFormat: 'AVRO', SchemaDefinition: '{' })).Valid).toBe(false);
  expect((await glue.getTags({ ResourceArn: SchemaArn })).Tags).toEqual({ team: 'a' });

  for (const MetadataValue of ['a', 'b'])
    await glue.putSchemaVersionMetadata({ SchemaVersionId, MetadataKeyValue: { MetadataKey: 'by', MetadataValue } });
  expect((await glue.querySchemaVersionMetadata({ SchemaVersionId })).MetadataInfoMap).toMatchObject({
    by: { MetadataValue: 'b', OtherMetadataValueList: [{ MetadataValue: 'a' }] },
  });
  expect((await glue.deleteSchemaVersions({ SchemaId, Versions: '1-2' })).SchemaVersionErrors).toMatchObject([
    { VersionNumber: 1 },
  ]);
  expect((await glue.listSchemaVersions({ SchemaId })).Schemas).toMatchObject([{ VersionNumber: 1 }]);
  await glue.updateSchema({ SchemaId, Compatibility: 'NONE' });
  expect(await glue.getSchema({ SchemaId: { RegistryName: 'shop', SchemaName: 'orders' } })).toMatchObject({
    Compatibility: 'NONE',
    NextSchemaVersion: 3,
  });

  await glue.deleteRegistry({ RegistryId: { RegistryName: 'shop' } });
  await expect(glue.getSchema({ SchemaId })).rejects.toMatchObject(refusal('EntityNotFoundException'));
});
