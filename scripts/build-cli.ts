import { build, type Plugin } from 'esbuild';

/** Zod speaks English without these, and its namespace would bring every other language into each command. */
const withoutZodLocales: Plugin = {
  name: 'without-zod-locales',
  setup({ onLoad }) {
    onLoad({ filter: /[\\/]zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({ contents: 'export {};' }));
  },
};

/** Loading hundreds of small modules would be most of a small command's time, so all but the native ones are bundled. */
export async function buildCli(outdir: string): Promise<void> {
  await build({
    entryPoints: ['packages/cli/src/main.ts'],
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    minifyWhitespace: true,
    lineLimit: 200,
    external: ['@aws-sdk/*', '@duckdb/node-bindings', 'libsql', 'esbuild', 'open'],
    plugins: [withoutZodLocales],
    // Bundled CommonJS libraries still call require.
    banner: {
      js: "import { createRequire as createBundleRequire } from 'node:module'; const require = createBundleRequire(import.meta.url);",
    },
  });
}
