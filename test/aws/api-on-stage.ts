import { Athena } from '@aws-sdk/client-athena';
import { Glue } from '@aws-sdk/client-glue';
import { expect, it, onTestFinished, vi } from 'vitest';
import { defineTable } from '#api/testing/definitions.ts';
import { scratchFolder } from '../support/cli.ts';
import { uniqueName, userOf } from '../support/user.ts';
import { PATIENCE } from './harness/stage.ts';

export function apiOnStage(open) {
  it("serves Glue and Athena over a stage, within the CLI's policy", async () => {
    const [stage, table] = [open(), uniqueName('defined')];
    const user = userOf({ ...stage.driver, env: { ...stage.driver.env, XDG_STATE_HOME: scratchFolder() } });
    const dev = user.start('dev');
    onTestFinished(() => dev.child.kill('SIGKILL'));
    await vi.waitFor(() => expect(dev.output.stderr).toContain('Glue and Athena answer'), PATIENCE);
    const { AWS_ENDPOINT_URL_GLUE: endpoint } = await user.json('env');
    const [glue, athena] = [new Glue({ endpoint }), new Athena({ endpoint })];

    await stage.put(`raw/${table}/a.csv`, '1\n2\n');
    await defineTable(glue, table, { id: 'int' });
    const { QueryExecutionId } = await athena.startQueryExecution({
      QueryString: `select sum(id) as total from ${table}`,
      QueryExecutionContext: { Database: 'shop' },
    });
    const status = async () => (await athena.getQueryExecution({ QueryExecutionId })).QueryExecution.Status;
    await expect.poll(status, PATIENCE).not.toMatchObject({ State: 'RUNNING' });

    expect(await status()).toMatchObject({ State: 'SUCCEEDED' });
    expect((await athena.getQueryResults({ QueryExecutionId })).ResultSet.Rows[1].Data).toEqual([
      { VarCharValue: '3' },
    ]);
    expect(String(await stage.get(`athena-results/${QueryExecutionId}.csv`))).toBe('"total"\n"3"\n');
  });
}
