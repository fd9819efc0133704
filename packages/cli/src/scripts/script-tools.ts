import type { ScriptTools } from '#api/context.ts';
import { printScript } from '#script/print-script.ts';

/** The bundler is loaded when a script first needs it. */
export const scriptTools: ScriptTools = {
  load: async (path, text) => (await import('./load-script.ts')).loadScript(path, text),
  print: printScript,
};
