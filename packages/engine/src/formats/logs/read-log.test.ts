import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { publicData } from '../../../../../test/support/public-data.ts';
import { holdOf, readBytes } from '../testing/open-bytes.ts';

const COMMON = '192.0.2.7 - ada [10/Oct/2030:13:55:36 -0700] "GET /a,b?c HTTP/1.1" 200 -';
const COMBINED = `${COMMON} "-" "Bot \\"x\\" (1, 2)"`;

async function readLog(content, settings = {}, maxBroken = 0) {
  const read = await readBytes(content, { key: 'access', settings, maxBroken });
  return {
    ...read,
    records: read.rows.map((row) => Object.fromEntries(row.map((cell, at) => [read.names[at], cell]))),
  };
}

describe('built-in formats', () => {
  it('reads Apache lines, common or combined, and keeps what follows them', async () => {
    const bad = '::1 - - [10/Oct/2030:13:55:37 +0000] "\\x16\\x03" 400 0';
    const { records } = await readLog(`${COMMON}\r\n${COMBINED} 0.25 "up"\r\n${bad}`);
    expect(records).toMatchObject([
      {
        clientip: '192.0.2.7',
        ident: null,
        timestamp: '2030-10-10T13:55:36-07:00',
        request: '/a,b?c',
        bytes: null,
        agent: null,
      },
      { referrer: null, agent: 'Bot \\"x\\" (1, 2)', extra_fields: '0.25 "up"' },
      { verb: null, rawrequest: '\\x16\\x03', response: '400' },
    ]);
  });

  it('reads a Classic Load Balancer line that reached no instance', async () => {
    const line =
      '2030-05-13T23:39:43.945958Z lb 192.0.2.1:2817 - -1 -1 -1 503 0 0 0 "GET http://a/ HTTP/1.1" "curl" - -';
    expect((await readLog(line)).records).toMatchObject([
      { client_port: '2817', backend_ip: null, elb_status_code: '503' },
    ]);
  });

  it('counts a line that does not match as broken, and knows the line of each row', async () => {
    const text = `36 -0700] "GET / HTTP/1.1" 200 5\n${COMMON}\n\n${COMMON}\n${COMMON}\n`;
    expect(await holdOf(text, { key: 'access.log' })).toMatchObject({ kind: 'malformed', line: 1, acceptable: true });
    const read = await readLog(text, {}, 1);
    expect(read.tally).toMatchObject({ rows: 3, skipped: 1, broken: [{ text: '36 -0700] "GET / HTTP/1.1" 200 5' }] });
    expect(await read.linesOf([0, 1, 2])).toEqual([2, 4, 5]);
  });

  it('holds a log whose fields change', async () => {
    const text = '#Fields: a b\n1 2\n#Fields: a b\n3 4\n#Fields: b a\n5 6\n';
    expect(await holdOf(text, { key: 'u_ex.log', maxBroken: 9 })).toMatchObject({ line: 5 });
  });

  it('asks for a pattern for any other log', async () => {
    expect((await holdOf('started, at last\n', { key: 'app.log.1' })).setting.name).toBe('grok');
  });

  it('reads a large log whole, or a sample of it', async () => {
    const text = `${COMBINED}\r\n`.repeat(50_000);
    expect(await readBytes(text, { key: 'a.log' })).toMatchObject({ whole: true, tally: { rows: 50_000, skipped: 0 } });
    expect((await readBytes(text, { key: 'a.log', sample: true })).whole).toBe(false);
  });
});

describe('grok', () => {
  it('takes built-in patterns, custom ones and named groups', async () => {
    const settings = {
      grok: '%{TIMESTAMP_ISO8601:at} (%{LOGLEVEL:level}|-) \\[%{JOB}\\] (?<__proto__>[(a-z]+) %{GREEDYDATA:message}',
      grokPatterns: { JOB: 'job-%{INT:job:int}' },
    };
    expect(await readLog('2030-01-02 03:04:05,678 WARN [job-7] (io disk "a", full', settings)).toMatchObject({
      names: ['at', 'level', 'job', '__proto__', 'message'],
      rows: [['2030-01-02 03:04:05,678', 'WARN', '7', '(io', 'disk "a", full']],
    });
  });

  it('has the usual compound patterns', async () => {
    const apache = await readLog(COMBINED, { grok: '%{COMBINEDAPACHELOG}' });
    expect(apache.records).toMatchObject([{ timestamp: '2030-10-10T13:55:36-07:00', agent: 'Bot \\"x\\" (1, 2)' }]);
    const syslog = await readLog('Mar  7 04:02:16 db-1 cron[12]: done', {
      grok: '%{SYSLOGBASE} %{GREEDYDATA:message}',
    });
    expect(syslog.rows).toEqual([['Mar  7 04:02:16', 'db-1', 'cron', '12', 'done']]);
  });

  it('must match the whole line', async () => {
    expect(await holdOf('1\n2 and more\n', { settings: { grok: '%{INT:n}' } })).toMatchObject({ line: 2 });
  });

  it('ends on a pattern that would backtrack for ever', async () => {
    expect(await holdOf(`${'a'.repeat(5000)}!`, { settings: { grok: '(?<run>(a+)+)' } })).toMatchObject({ line: 1 });
  });
});

describe.skipIf(!publicData.present)('AWS logs (needs MASTIC_PUBLIC_DATA)', () => {
  it.each([
    [
      'albaccesslog.log.gz',
      2,
      {
        elb_status_code: '404',
        domain_name: '5.334.234.101:443',
        actions_executed: 'fixed-response',
        extra_fields: null,
      },
    ],
    [
      'nlbaccesslog.log.gz',
      2,
      { sent_bytes: '246', alpn_client_preference_list: '"h2","http/1.1"', extra_fields: null },
    ],
    ['s3accesslog.log', 1, { time: '2019-02-06T00:00:38+00:00', user_agent: 'S3Console/0.4', acl_required: 'Yes' }],
    ['cloudfront.log.gz', 2, { 'sc-bytes': '27113', 'sc-content-len': '26516', 'sc-range-end': null }],
    ['vpcflowlog.log.gz', 3, { dstport: '57879', 'log-status': 'OK' }],
  ])('recognises %s by its content', async (name, rows, last) => {
    const { records } = await readLog(readFileSync(publicData.path('logs', name)));
    expect(records).toHaveLength(rows);
    expect(records.at(-1)).toMatchObject(last);
  });
});
