import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';

/** Mastic's share of every script's bundle: sources, by their names in `dist/script`. */
export const BUNDLED_PARTS = {
  index: 'packages/script/src/index.ts',
  runner: 'packages/engine/src/functions/child/serve.ts',
};

/** One module that holds no path of this installation. A checkout has the sources; a package has only `dist`. */
export async function bundledPart(name: keyof typeof BUNDLED_PARTS): Promise<string> {
  const root = dirname(createRequire(import.meta.url).resolve('mastic/package.json'));
  const source = join(root, BUNDLED_PARTS[name]);
  const { outputFiles } = await build({
    entryPoints: [existsSync(source) ? source : join(root, 'dist/script', `${name}.js`)],
    bundle: true,
    platform: 'node',
    format: 'esm',
    minifyWhitespace: true,
    write: false,
  });
  return outputFiles.map(({ text }) => text).join('');
}
