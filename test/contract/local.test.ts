import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe } from 'vitest';
import { createEngine } from '#engine/engine.ts';
import { openFolder } from '#local/open-folder.ts';
import { objectsContract } from './objects.ts';
import { recordsContract } from './records.ts';
import { runtimeContract } from './runtime.ts';

describe('SQLite and a folder', () => {
  let folder;
  let runtime;

  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'mastic-contract-'));
    runtime = openFolder(folder, { engine: createEngine() });
  });

  afterAll(async () => {
    await runtime.close();
    rmSync(folder, { recursive: true });
  });

  recordsContract(() => runtime.records);
  objectsContract(() => runtime.objects);
  runtimeContract(() => runtime);
});
