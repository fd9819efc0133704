import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bytes } from '#core/quantities.ts';
import {
  type DatabaseServer,
  hasMariaDb,
  hasPostgres,
  LOGIN,
  startMariaDb,
  startPostgres,
} from '../../scripts/database-servers.ts';
import { CLI, totalsOf } from '../contenders/mastic.ts';
import { type Contender, outcomeOf, type Workload } from '../workload.ts';

const ROWS = 1_000_000;
const MOST_BYTES = 500e6;
const env = { ...process.env, MASTIC_SECRET_SHOP: LOGIN.password };

export async function databaseRead(): Promise<Workload> {
  const servers = await Promise.all([
    hasPostgres ? startPostgres() : undefined,
    hasMariaDb ? startMariaDb() : undefined,
  ]);
  const close = async () => void (await Promise.all(servers.map((server) => server?.stop())));
  for (const server of servers) await server?.sql(fill(server));
  const [postgres, mariaDb] = [copyFrom('PostgreSQL', servers[0]), copyFrom('MariaDB', servers[1])];
  return {
    title: 'A job that copies a database table to Parquet: 1,000,000 rows of 8 columns',
    expected: { rows: ROWS, cents: (ROWS * (ROWS + 1)) / 2 },
    contenders: [postgres, mariaDb],
    baseline: postgres,
    close,
    judge: (figuresOf) =>
      [postgres, mariaDb].map((contender) => {
        const { peakBytes } = figuresOf(contender);
        const target = `${contender.name} in under 500 MB`;
        return peakBytes === undefined
          ? { target, measured: 'nothing', outcome: 'not judged' }
          : { target, measured: bytes(peakBytes), outcome: outcomeOf(peakBytes < MOST_BYTES) };
      }),
  };
}

function fill({ kind }: DatabaseServer): string {
  const numbers = kind === 'postgres' ? `generate_series(1, ${ROWS}) seq` : `seq_1_to_${ROWS}`;
  return `CREATE TABLE trips (id bigint primary key, total_amount decimal(12,2), picked_up timestamp NULL, riders int,
      distance double precision, token text, note text, cancelled date);
    INSERT INTO trips SELECT seq, seq / 100.0, timestamp '2024-05-01 12:00:00', seq % 6, sqrt(seq), md5(concat(seq)),
      repeat(md5(concat(-seq)), 3), NULL FROM ${numbers}`;
}

function copyFrom(product: string, server: DatabaseServer | undefined): Contender {
  const { database, user } = LOGIN;
  const definitions = {
    connections: {
      shop: { kind: server?.kind, host: '127.0.0.1', port: server?.port, database, user, secret: 'shop' },
    },
    crawlers: { shop: { connection: 'shop', paths: 'trips', database: 'shop' } },
    jobs: {
      copy: {
        nodes: {
          trips: { kind: 'source', table: 'shop.trips' },
          out: { kind: 'target', input: 'trips', table: 'marts.trips' },
        },
      },
    },
  };
  return {
    name: `mastic run, from ${product}`,
    unavailable: server ? undefined : `${product} is not installed`,
    prepare(lake) {
      writeFileSync(join(lake, 'mastic.yaml'), JSON.stringify(definitions));
      for (const words of [['apply'], ['crawl', 'shop']])
        execFileSync(process.execPath, [CLI, ...words, '--lake', lake], { cwd: lake, env });
      return { program: process.execPath, args: [CLI, 'run', 'copy', '--lake', lake], env };
    },
    totals: (lake) => totalsOf(lake, 'marts.trips'),
  };
}
