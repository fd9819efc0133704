import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { randomId } from '#core/ids.ts';
import type { Objects } from '#core/ports/objects.ts';

const isOutside = (key: string): boolean => key.startsWith('s3://');

/** Lets a lake in a folder read `s3://` keys. S3 is opened only when one is met. */
export function withOutsideObjects(lake: Objects, openOutside: () => Promise<Objects>): Objects {
  let outside: Promise<Objects> | undefined;
  const holderOf = async (key: string): Promise<Objects> => {
    if (!isOutside(key)) return lake;
    outside ??= openOutside();
    return outside;
  };
  const objects: Objects = {
    ...lake,
    stat: async (key) => (await holderOf(key)).stat(key),
    async *list(folder) {
      yield* (await holderOf(folder)).list(folder);
    },
    async *read(ref, range) {
      yield* (await holderOf(ref.key)).read(ref, range);
    },
    async openWorkspace() {
      const workspace = await lake.openWorkspace();
      return {
        ...workspace,
        async stage(ref) {
          if (!isOutside(ref.key)) return workspace.stage(ref);
          const path = join(workspace.dir, randomId());
          await pipeline(objects.read(ref), createWriteStream(path));
          return path;
        },
      };
    },
  };
  return objects;
}
