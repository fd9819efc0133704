import { join, resolve } from 'node:path';
import { type BuildFailure, type BuildOptions, build, type Message, type Plugin } from 'esbuild';
import { MasticError } from '#core/errors.ts';
import { bundledPart } from './bundled-parts.ts';

/** Bundled CommonJS libraries still call require for Node's own modules. */
const REQUIRE = `import { createRequire as createBundleRequire } from 'node:module';
const require = createBundleRequire(process.execPath);`;

interface ScriptFile {
  path: string;
  /** Its content, for a file that is on no disk. */
  text?: string;
}

/**
 * A program that answers `askScript`, for the module at `path` from `folder`, or for the first of `modules`, which are
 * texts that import each other as `mastic/typed/INDEX`. The same files give the same bytes, wherever the folder is.
 */
export function bundleScript(folder: string, script: ScriptFile | { modules: string[] }): Promise<Uint8Array> {
  const specifier = 'path' in script ? `./${script.path}` : 'mastic/typed/0';
  const typed = 'modules' in script ? script.modules : [];
  const modules: Record<string, () => Promise<string> | string> = {
    'mastic/main': () => `import { serve } from 'mastic/runner'; serve(() => import(${JSON.stringify(specifier)}));`,
    'mastic/runner': () => bundledPart('runner'),
    ...Object.fromEntries(typed.map((text, index) => [`mastic/typed/${index}`, () => text])),
    mastic: () => bundledPart('index'),
  };
  return bundle(folder, {
    entryPoints: ['mastic/main'],
    plugins: [inMemory(modules, folder), ...('path' in script ? unsaved(script, folder) : [])],
    outfile: 'bundle.mjs',
    sourcemap: 'inline',
    sourcesContent: false,
  });
}

export async function bundle(folder: string, options: BuildOptions): Promise<Uint8Array> {
  try {
    const { outputFiles } = await build({
      absWorkingDir: resolve(folder),
      bundle: true,
      platform: 'node',
      target: 'node20',
      format: 'esm',
      banner: { js: REQUIRE },
      logLevel: 'silent',
      ...options,
      write: false,
    });
    return Buffer.concat(outputFiles.map(({ contents }) => contents));
  } catch (cause) {
    const { errors } = cause as Partial<BuildFailure>;
    throw errors ? new MasticError(errors.map((error) => describe(error, folder)).join('\n'), { cause }) : cause;
  }
}

/** Their paths look like a library's, so that errors are never placed in them. */
const inMemory = (modules: Record<string, () => Promise<string> | string>, folder: string): Plugin => ({
  name: 'mastic',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^mastic(\/|$)/ }, ({ path }) =>
      Object.hasOwn(modules, path)
        ? { namespace: 'mastic', path: `/node_modules/${path}`, pluginData: path }
        : undefined,
    );
    onLoad({ namespace: 'mastic', filter: /^/ }, async ({ pluginData }) => ({
      contents: await modules[pluginData]?.(),
      resolveDir: resolve(folder),
    }));
  },
});

function unsaved({ path, text }: ScriptFile, folder: string): Plugin[] {
  const file = resolve(folder, path);
  const setup: Plugin['setup'] = ({ onResolve, onLoad }) => {
    onResolve({ filter: /^\.\//, namespace: 'mastic' }, () => ({ path: file, namespace: 'file' }));
    onLoad({ filter: /^/ }, (asked) => (asked.path === file ? { contents: text, loader: 'ts' } : undefined));
  };
  return text === undefined ? [] : [{ name: 'unsaved', setup }];
}

function describe({ location, text }: Message, folder: string): string {
  const isUsers = location && !/^(mastic:|<stdin>)/.test(location.file);
  const problem = text.replace(/"mastic:[^"]*"/, '"mastic"');
  return `${isUsers ? `${join(folder, location.file)}:${location.line}: ` : ''}${problem}.${remedyFor(text)}`;
}

function remedyFor(text: string): string {
  if (/^Could not resolve "[^./]/.test(text)) return " Install it with npm, in the script's folder or one above it.";
  return text.includes('".node" files') ? ' Native addons cannot be bundled. Use a package in plain JavaScript.' : '';
}
