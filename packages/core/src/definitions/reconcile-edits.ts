import { titleOf } from './api-definitions.ts';
import { type ConsoleEdit, revisionOf } from './console-edits.ts';
import { entryInFile, type Layers } from './layers.ts';
import { DefinitionError, type DefinitionFile } from './parse-definitions.ts';

/** Whose word counts where the file and the console differ. */
export type Preference = 'file' | 'console';

const WAYS_OUT =
  "Copy the console's YAML into the file, or choose: `--prefer file` discards the console's changes to the file's entries, and `--prefer console` keeps them.";

/** The console's edits that stay once this file is applied. Neither side's change is dropped unless that was asked for. */
export function reconcileEdits(
  saved: ConsoleEdit[],
  applied: Pick<Layers, 'file' | 'scripts'>,
  file: DefinitionFile,
  prefer: Preference | undefined,
): { edits: ConsoleEdit[]; notices: string[] } {
  const edits: ConsoleEdit[] = [];
  const notices: string[] = [];
  const clashes: string[] = [];
  for (const edit of saved) {
    const [title, entry] = [titleOf(edit), entryInFile(applied, edit)];
    const base = entry && revisionOf(entry);
    if (!base && !edit.base) {
      edits.push(edit);
    } else if (base === revisionOf(edit)) {
      notices.push(`The file now has the ${title} as it was saved in the console.`);
    } else if (prefer === 'file') {
      notices.push(`The console's version of the ${title} is discarded.`);
    } else if (base === edit.base || prefer === 'console') {
      edits.push({ ...edit, base });
      notices.push(`The ${title} stays as it was saved in the console${base ? ", in place of the file's" : ''}.`);
    } else {
      const change = !base ? 'no longer has it' : edit.base ? 'has changed it too' : 'defines it differently';
      const problem = `The ${title} was saved in the console, and the file ${change}.`;
      clashes.push(file.errorAt([`${edit.kind}s`, edit.name], problem).message);
    }
  }
  if (clashes.length > 0) throw new DefinitionError([...clashes, WAYS_OUT].join('\n'));
  return { edits, notices };
}
