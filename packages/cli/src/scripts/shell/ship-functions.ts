import { isDeepStrictEqual } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import { bundleScript } from '../bundle-script.ts';
import type { Scope } from './scope.ts';

const PRELUDE = `
import { deserialize as masticDeserialize } from 'node:v8';
const masticLinks = [];
const masticUncopied = (name) => {
  const fail = () => {
    throw new Error(name + ' cannot be copied from the shell to where functions run. Make it inside the function.');
  };
  return new Proxy(() => {}, { get: fail, set: fail, has: fail, ownKeys: fail, apply: fail, construct: fail });
};`;

/**
 * A bundle with functions that were typed in the shell, and copies of the variables they use, as those are now.
 * The session itself is not run again, so nothing that it did happens twice.
 */
export async function shipFunctions(scope: Scope, functions: Map<string, unknown>): Promise<Uint8Array> {
  const slots = new Map<unknown, string>();
  const statements: string[] = [];
  const modules: string[] = [];
  const addModule = (text: string) => `mastic/typed/${modules.push(text)}`;

  async function slotOf(value: unknown, name: string): Promise<string> {
    const known = slots.get(value);
    if (known) return known;
    const slot = `masticValue${statements.length}`;
    const position = statements.push('') - 1;
    if (Object(value) === value) slots.set(value, slot);
    statements[position] = `const ${slot} = ${await expressionFor(value, name)};`;
    return slot;
  }

  async function expressionFor(value: unknown, name: string): Promise<string> {
    const imported = scope.imports.get(value);
    if (imported) return `(await import(${JSON.stringify(addModule(imported))})).default`;
    if (typeof value !== 'function' || String(value).endsWith('{ [native code] }')) return copyOf(value, name);
    let closure = '';
    // Variables are linked last, since functions may call each other.
    for (const [variable, held] of await scope.variablesOf(value)) {
      closure += `let ${variable}; masticLinks.push(() => { ${variable} = ${await slotOf(held, variable)}; });`;
    }
    return `(() => { ${closure} return (${value}); })()`;
  }

  const entries: string[] = [];
  for (const [name, value] of functions) entries.push(`[${JSON.stringify(name)}, ${await slotOf(value, name)}]`);
  const job = `{ functions: new Map([${entries}]), sites: new Map(), strayTargets: () => [] }`;
  const text = [PRELUDE, ...statements, 'for (const link of masticLinks) link();', `export default ${job};`].join('\n');
  return bundleScript('.', { modules: [text, ...modules] });
}

function copyOf(value: unknown, name: string): string {
  const bytes = faithfulBytes(value);
  return bytes
    ? `masticDeserialize(Buffer.from('${bytes.toString('base64')}', 'base64'))`
    : `masticUncopied(${JSON.stringify(name)})`;
}

/** V8 refuses functions, and would turn an instance of a class into a plain object. */
function faithfulBytes(value: unknown): Buffer | undefined {
  try {
    const bytes = serialize(value);
    return isDeepStrictEqual(deserialize(bytes), value) ? bytes : undefined;
  } catch {
    return undefined;
  }
}
