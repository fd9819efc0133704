import { chmod, rm } from 'node:fs/promises';
import { build } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };
import { buildAws } from './aws/build.ts';
import { buildScriptApi } from './build-script-api.ts';

await rm('dist', { recursive: true, force: true });
await Promise.all([
  build({
    entryPoints: ['packages/cli/src/main.ts'],
    outdir: 'dist/cli',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    external: Object.keys(manifest.dependencies).filter((name) =>
      /^(@aws-sdk\/|@duckdb\/|libsql$|esbuild$)/.test(name),
    ),
    // Bundled CommonJS libraries still call require for Node's own modules.
    banner: {
      js: "import { createRequire as createBundleRequire } from 'node:module'; const require = createBundleRequire(import.meta.url);",
    },
  }),
  buildAws(),
  buildScriptApi(),
]);
await chmod(manifest.bin.mastic, 0o755);
