import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { askScript } from '#engine/functions/ask-script.ts';
import { scratchFolder } from '../../../../../test/support/cli.ts';
import { compile, Scope } from './scope.ts';
import { shipFunctions } from './ship-functions.ts';
import { Statements } from './statements.ts';

it('tells where statements end', async () => {
  const statements = new Statements();
  const input = `-- a comment
select ';

' as x; -- done
FROM t

from = 1
const a: number[] = [
]
  .concat(\`
\`)
const = 2
select 2`;
  const found = [];
  for (const line of [...input.split('\n'), undefined])
    found.push(await statements.add(line).catch(() => ({ text: '!' })));
  expect(found.flatMap((statement) => statement?.text.trim() ?? [])).toEqual([
    "select ';\n\n' as x; -- done",
    'FROM t',
    'from = 1;',
    'const a = [];',
    'const a = [].concat(`\n`);',
    '!',
    'select 2',
  ]);
});

describe('a function typed in the shell', () => {
  const scope = new Scope({});

  /** Calls the last statement's value on the row `{ n: 3 }`, in another process. */
  async function callLast(...lines) {
    let last;
    for (const line of lines) last = await scope.evaluate(await compile(line, true));
    const folder = scratchFolder();
    const [inputPath, outputPath] = [join(folder, 'in'), join(folder, 'out')];
    writeFileSync(inputPath, '[3]\n');
    const columns = [{ name: 'n', type: { kind: 'bigint' } }];
    const call = {
      kind: 'call',
      node: 'f',
      function: 'f',
      op: 'map',
      arguments: {},
      carried: [],
      inputPath,
      outputPath,
    };
    const bundle = await shipFunctions(scope, new Map([['f', last.value]]));
    const answer = await askScript(bundle, { ...call, inputColumns: columns, outputColumns: columns }, folder);
    return answer.message ?? JSON.parse(readFileSync(outputPath, 'utf8'))[0];
  }

  it('takes along the variables it sees, as they are now', async () => {
    const n = await callLast(
      'const by = 1',
      "const by = await Promise.resolve(1000), rates = new Map(); rates.set('a', 100n); var extra = 20",
      'function factorial(n: number) { return n ? n * factorial(n - 1) : 1 }',
      "const times = (by) => (row) => ({ n: factorial(row.n) * by + Number(rates.get('a')) + extra + thousand() })",
      'const thousand = () => by',
      'times(-1)',
    );
    expect(n).toBe(1114);
  });

  it('takes along imports', async () => {
    const imports = "import os, * as all from 'node:os'; import { distance as d } from 'fastest-levenshtein'";
    expect(await callLast(imports, "() => ({ n: d('ab', 'xyz') + Number(os.EOL === all.EOL) })")).toBe(4);
  });

  it('says what cannot be copied', async () => {
    const message = await callLast('const box = new (class { get n() { return 1 } })()', '() => ({ n: box.n })');
    expect(message).toContain('box cannot be copied');
  });
});
