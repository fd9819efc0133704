import type { Runtime } from 'node:inspector';
import { Session } from 'node:inspector/promises';

const HOLDER = 'mastic.shell.holder';

/** V8's own console, in this process and with no port: it allows `await` and a second `const x`, and sees closures. */
export class Inspector {
  readonly #session = new Session();
  /** Values cross between this code and the inspector's handles through here. */
  readonly #holder: { value?: unknown } = {};

  constructor() {
    this.#session.connect();
    Reflect.set(globalThis, Symbol.for(HOLDER), this.#holder);
  }

  /** The value is boxed, so that a promise stays one. */
  async evaluate(expression: string): Promise<{ value: unknown }> {
    const options = { expression, replMode: true, awaitPromise: true } as Runtime.EvaluateParameterType;
    const { result, exceptionDetails } = await this.#session.post('Runtime.evaluate', options);
    const boxed = await this.#valueOf(exceptionDetails?.exception ?? result);
    if (exceptionDetails) throw boxed.value;
    return boxed;
  }

  /** What each of these names means to a function, if it is a variable rather than a property of `globalThis`. */
  async variablesOf(userFunction: unknown, names: Set<string>): Promise<Map<string, unknown>> {
    this.#holder.value = userFunction;
    const { internalProperties } = await this.#propertiesOf(await this.#handle('.value'));
    const scopes = internalProperties?.find(({ name }) => name === '[[Scopes]]')?.value;
    const variables = new Map<string, unknown>();
    for (const { name: position, value: scope } of scopes ? (await this.#propertiesOf(scopes)).result : []) {
      if (!/^\d+$/.test(position) || !scope || scope.description === 'Global') continue;
      for (const { name, value } of (await this.#propertiesOf(scope)).result) {
        if (value && names.has(name) && !variables.has(name)) variables.set(name, (await this.#valueOf(value)).value);
      }
    }
    return variables;
  }

  #propertiesOf({ objectId = '' }: Runtime.RemoteObject) {
    return this.#session.post('Runtime.getProperties', { objectId, ownProperties: true });
  }

  async #handle(member = ''): Promise<Runtime.RemoteObject> {
    const expression = `globalThis[Symbol.for('${HOLDER}')]${member}`;
    return (await this.#session.post('Runtime.evaluate', { expression })).result;
  }

  async #valueOf({ objectId, value, unserializableValue }: Runtime.RemoteObject): Promise<{ value: unknown }> {
    await this.#session.post('Runtime.callFunctionOn', {
      objectId: (await this.#handle()).objectId,
      functionDeclaration: 'function (value) { this.value = value; }',
      arguments: [{ objectId, value, unserializableValue }],
    });
    return { value: this.#holder.value };
  }
}
