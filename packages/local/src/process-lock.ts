import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { randomId } from '#core/ids.ts';
import { INTERNAL } from '#core/layout.ts';

const PROCESSES = join(INTERNAL, 'processes');
const LOCK = 'lock';
const READY = 'ready';

/** A folder without its marker is being set up, unless it has been so for this long. */
const SET_UP_MS = 60_000;

/**
 * A process's own folder in the lake, for scratch files, and the proof that it is alive: a file lock, which the
 * system drops however the process ends. A process id would not do, as ids are reused and differ across containers.
 */
export interface ProcessLock {
  id: string;
  dir: string;
  release(): void;
}

export function takeProcessLock(root: string): ProcessLock {
  const id = randomId();
  const dir = join(root, PROCESSES, id);
  mkdirSync(dir, { recursive: true });
  const db = new Database(join(dir, LOCK));
  db.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
  mkdirSync(join(dir, READY));
  return {
    id,
    dir,
    release() {
      db.exec('ROLLBACK');
      db.close();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}

export function isProcessAlive(root: string, id: string): boolean {
  const path = join(root, PROCESSES, id, LOCK);
  let db: Database.Database | undefined;
  try {
    db = new Database(path);
    // A read, so that two processes asking at once do not take each other for the owner.
    db.exec('SELECT 1 FROM sqlite_schema');
    return false;
  } catch (error) {
    if ((error as { code?: string }).code === 'SQLITE_BUSY') return true;
    if (!existsSync(path)) return false;
    throw error;
  } finally {
    db?.close();
  }
}

/** Removes the scratch folders of processes that were killed. */
export function deleteDeadProcesses(root: string): void {
  for (const id of readdirSync(join(root, PROCESSES))) {
    const dir = join(root, PROCESSES, id);
    const age = Date.now() - (statSync(dir, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
    const wasSetUp = existsSync(join(dir, READY)) || age > SET_UP_MS;
    if (wasSetUp && !isProcessAlive(root, id)) rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
  }
}
