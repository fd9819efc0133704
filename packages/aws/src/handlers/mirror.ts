import { GlueClient } from '@aws-sdk/client-glue';
import { manifestOf, tables } from '#core/catalog/tables.ts';
import { collect } from '#core/collections.ts';
import { concurrently } from '#core/concurrently.ts';
import { clientSettings } from '../client.ts';
import { defineHandler } from '../lambda/define-handler.ts';
import { mirrorTable } from '../mirror/mirror-table.ts';
import { MIRROR_PREFIX_VARIABLE } from '../stage-config.ts';

const glue = new GlueClient(clientSettings());

/** A `Table Updated` event names a manifest. The schedule's names none, and stands for every table. */
export const handler = defineHandler(
  async ({ detail }: { detail?: { table?: string } }, { lake, config, telemetry }) => {
    const mirror = {
      glue,
      lake,
      lakeUrl: `s3://${config.bucket}/`,
      databasePrefix: process.env[MIRROR_PREFIX_VARIABLE] ?? '',
    };
    const written = (await collect(lake.store.scan(tables))).filter((table) => table.kind === 'target');
    await concurrently(
      written.filter((table) => detail?.table === undefined || manifestOf(table) === detail.table),
      async (table) => telemetry.note('Mirror', { table: table.name, outcome: await mirrorTable(mirror, table) }),
    );
  },
);
