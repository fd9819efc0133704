import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { JobNode } from '#core/graph/job-nodes.ts';
import { printScript } from '#script/print-script.ts';
import { scratchFolder } from '../../../../test/support/cli.ts';
import { loadScript } from './load-script.ts';
import { EVERY_KIND } from './testing/every-kind.ts';

const script = (body, files = {}) =>
  join(scratchFolder({ ...files, 'my (job).ts': `import { job, source } from 'mastic';\n${body}` }), 'my (job).ts');

it('builds the very nodes that a script was printed from', async () => {
  const kinds = JobNode.options.map(({ shape }) => shape.kind.value).filter((kind) => kind !== 'function');
  expect(new Set(Object.values(EVERY_KIND).map(({ kind }) => kind))).toEqual(new Set(kinds));
  const text = printScript(EVERY_KIND);
  const { nodes, bundle, source } = await loadScript(join(scratchFolder({ 'job.ts': text }), 'job.ts'));
  expect(Object.entries(nodes).sort()).toEqual(Object.entries(EVERY_KIND).sort());
  expect([bundle, source]).toEqual([undefined, text]);
});

describe('a script with functions', () => {
  const body = `import twice from 'twice';
    import { rows } from './lib/rows.ts';
    console.log('building');
    export default job(rows
      .map((row) => ({ n: twice(row.n) }))
      .writeTo('marts.doubled'));`;
  const files = (factor) => ({
    'node_modules/twice/index.js': `require('node:os'); module.exports = (n) => n * ${factor};`,
    'lib/rows.ts': "import { source } from 'mastic';\n\nexport const rows = await source('curated.numbers');",
  });

  it('has a bundle that changes with its imports, and not with its folder', async () => {
    const [a, b, c] = await Promise.all([2, 2, 3].map((factor) => loadScript(script(body, files(factor)))));
    expect(a.bundle.equals(b.bundle)).toBe(true);
    expect(a.bundle.equals(c.bundle)).toBe(false);
    expect(a.bundle.toString()).not.toContain(process.cwd());
  });

  it('may be a text that is in no file, with imports from the folder', async () => {
    const [saved, path] = [await loadScript(script(body, files(2))), join(scratchFolder(files(2)), 'my (job).ts')];
    const typed = await loadScript(path, saved.source);
    expect(typed.bundle.equals(saved.bundle)).toBe(true);
    await expect(loadScript(path, '\nconst = 1;')).rejects.toThrow(`${path}:2: `);
  });

  it('names its nodes and knows their lines', async () => {
    const path = script(body, files(2));
    const { nodes, lineOf, log } = await loadScript(path);
    expect(Object.keys(nodes).map((name) => [name, lineOf(name)])).toEqual([
      ['numbers', join(path, '../lib/rows.ts:3')],
      ['map', `${path}:6`],
      ['to_marts_doubled', `${path}:7`],
    ]);
    expect(log).toEqual(['building']);
  });
});

it.each([
  ['\nconst = 1;', ':3: Expected identifier'],
  ["import x from 'absent'; x();", ':2: Could not resolve "absent". Install it with npm'],
  ["\nsource('a').fliter('b');", ':3: TypeError'],
  ["source('a').writeTo('m.b');", ': The script exports no job.'],
  ["export default job(source('a')\n.writeTo({ tabel: 'm.b' }));", ':3: There is no setting "tabel". Did you mean'],
  ["export default job(source('a')\n.writeTo({ table: 'm.b', mode: 'upsert' }));", ':3: An upsert needs a key'],
  ["export default job(source('a').writeTo('m.b'));\nsource('a').writeTo('m.c');", ':3: This target would never'],
  ["export default job(source('a').named('x')\n.writeTo('m.b').named('x'));", ':3: Error: Two nodes are named x'],
  ["export default job(source('a').join('b', { on: 'id' }));", ':2: TypeError: An input must be rows'],
  ['process.exit(3);', ': The script ended its process with code 3'],
])('points at the fault in %s', async (body, message) => {
  const path = script(body);
  await expect(loadScript(path)).rejects.toThrow(path + message);
});
