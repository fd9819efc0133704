import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { build } from 'esbuild';
import { BUNDLED_PARTS } from '#cli/scripts/bundled-parts.ts';

const ROOT = join(import.meta.dirname, '..');
const SOURCES = 'packages/script/src';
const PUBLIC_FILES = ['index', 'job', 'options', 'part', 'row-types', 'rows'];

/** Writes the API that scripts import with its types, and the runner that `apply` bundles with each script. */
export async function buildScriptApi(outdir = join(ROOT, 'dist/script')): Promise<void> {
  const entryPoints = Object.entries(BUNDLED_PARTS).map(([out, source]) => ({ out, in: source }));
  await build({ absWorkingDir: ROOT, entryPoints, outdir, bundle: true, platform: 'node', format: 'esm' });
  // Unresolved, so that core's types are neither written nor needed.
  const options = '--ignoreConfig --noCheck --noResolve --declaration --emitDeclarationOnly --stripInternal';
  const tsc = join(createRequire(import.meta.url).resolve('typescript/package.json'), '../bin/tsc');
  const files = PUBLIC_FILES.map((name) => `${SOURCES}/${name}.ts`);
  execFileSync(process.execPath, [tsc, ...files, ...options.split(' '), '--rootDir', SOURCES, '--outDir', outdir], {
    cwd: ROOT,
    stdio: 'inherit',
  });
}
