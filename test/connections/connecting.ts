import { describe, expect, it, vi } from 'vitest';
import { freePort } from '../../scripts/aws/server-process.ts';
import { LOGIN } from '../../scripts/database-servers.ts';
import { connectionTo, userWith } from './servers.ts';

export function connecting(open) {
  describe('connecting', () => {
    async function tryWith(user, connection) {
      await user.define(JSON.stringify({ connections: { shop: connection } }));
      return user.run('connections', 'test', 'shop');
    }

    it('logs in by a JDBC URL, with the login that RDS would keep', async () => {
      const { kind, port } = open();
      const { user } = userWith(open());
      vi.stubEnv('MASTIC_SECRET_RDS', JSON.stringify({ username: LOGIN.user, password: LOGIN.password, engine: kind }));
      const url = `jdbc:${kind === 'mysql' ? 'mariadb' : 'postgresql'}://127.0.0.1:${port}/shop`;
      expect((await tryWith(user, { url, secret: 'rds' })).stdout).toMatch(/works: (PostgreSQL|MariaDB) \d+\.\d+/);
      expect(await user.json('connections', 'shop')).toMatchObject({ kind, port, secret: 'rds', tls: 'off' });
    });

    it('says what to fix when it cannot log in, and never the password', async () => {
      const { user } = userWith(open());
      const connection = connectionTo(open());
      expect((await tryWith(user, { ...connection, secret: 'other' })).stderr).toContain('MASTIC_SECRET_OTHER');
      expect((await tryWith(user, { ...connection, port: await freePort() })).stderr).toContain(
        'Check the host and port',
      );
      // The server's refusal names the user, who here is called the same as the password.
      vi.stubEnv('MASTIC_SECRET_SHOP_DB', 'hunter2');
      const refused = await tryWith(user, { ...connection, user: 'hunter2' });
      expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('user, database and secret') });
      expect(refused.stderr).not.toContain('hunter2');
    });

    it('verifies the certificate and the name in it', async () => {
      const { user } = userWith(open());
      const [connection, { ca }] = [{ ...connectionTo(open()), host: 'localhost' }, open()];
      expect((await tryWith(user, { ...connection, tls: 'verify' })).stderr).toMatch(/self.signed certificate.* as ca/);
      expect((await tryWith(user, { ...connection, ca })).code).toBe(0);
      expect((await tryWith(user, { ...connection, ca, host: '127.0.0.1' })).stderr).toContain(
        'name that is in its certificate',
      );
      expect((await tryWith(user, { ...connection, tls: 'unverified' })).code).toBe(0);
    });

    it('keeps the catalog in step with the tables that a crawler includes', async () => {
      const { user, table, define } = userWith(open());
      const { sql } = open();
      await sql(['_a b', '_a_b', '_old', '_tmp'].map((end) => `CREATE TABLE "${table}${end}" (id int);`).join(''));
      await define({}, { excludes: '%_tmp' });
      expect((await user.ok('crawl', 'shop')).stdout).toContain('3 tables listed, 3 new or changed');
      const before = await user.json('tables');

      await sql(`ALTER TABLE "${table}_a b" ADD note text; DROP TABLE ${table}_old`);
      const changed = before.find(({ location }) => location.endsWith('_a b')).table;
      expect((await user.run('query', `from ${changed}`)).stderr).toContain('Run its crawler');
      expect((await user.ok('crawl', 'shop')).stdout).toContain('2 tables listed, 1 new or changed, 1 gone');
      expect((await user.json('tables')).map(({ table: name }) => name)).toEqual(
        ['_a_b', '_a_b_2', '_old'].map((end) => `shop.${table}${end}`),
      );
      expect((await user.json('tables', changed)).versions.at(-1).changes).toEqual(['Added column note (string).']);
      expect((await user.json('tables', `shop.${table}_old`)).standing).toBe('deprecated');

      await define({}, { paths: 'no_such_table' });
      expect(await user.run('crawl', 'shop')).toMatchObject({ code: 1, stderr: expect.stringContaining('No table') });
    });
  });
}
