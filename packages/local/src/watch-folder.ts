import { relative, resolve, sep } from 'node:path';
import { watch } from 'chokidar';
import { isOwnOutput } from '#core/layout.ts';

/** A file is taken up once it has been left alone for this long. If it grows later, that is an overwrite. */
const QUIET_MS = 300;

export interface Watcher {
  close(): Promise<void>;
}

/** Reports the keys that were added, changed or removed, a batch at a time. It is watching when this returns. */
export async function watchFolder(
  folder: string,
  onKeys: (keys: string[]) => Promise<void>,
  onError: (error: unknown) => void,
): Promise<Watcher> {
  const root = resolve(folder);
  const keyOf = (path: string): string => relative(root, path).split(sep).join('/');
  const lastTouched = new Map<string, number>();
  let reporting: Promise<void> | undefined;

  const report = (): void => {
    const quiet = [...lastTouched].filter(([, time]) => performance.now() - time >= QUIET_MS).map(([key]) => key);
    if (reporting || quiet.length === 0) return;
    for (const key of quiet) lastTouched.delete(key);
    reporting = onKeys(quiet)
      .catch(onError)
      .finally(() => {
        reporting = undefined;
      });
  };

  const watcher = watch(root, { ignoreInitial: true, atomic: false, ignored: (path) => isOwnOutput(keyOf(path)) });
  watcher.on('all', (event, path) => {
    if (event === 'add' || event === 'change' || event === 'unlink') lastTouched.set(keyOf(path), performance.now());
  });
  watcher.on('error', onError);
  await new Promise<void>((ready) => watcher.once('ready', ready));
  const timer = setInterval(report, QUIET_MS / 6);
  return {
    async close() {
      clearInterval(timer);
      await watcher.close();
      await reporting;
    },
  };
}
