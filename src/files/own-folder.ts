import { CONSOLE_FOLDER } from '../platform/project.ts';
import { Batch } from './batch.ts';
import { withLock } from './lock.ts';
import { exists } from './read.ts';

const IGNORE_FILE = `${CONSOLE_FOLDER}/.gitignore`;

/** Our own folder hides itself from git, so that it never dirties a project that had no `init`. */
export function hideOwnFolder(batch: Batch): Batch {
  return exists(batch.root, IGNORE_FILE) ? batch : batch.replace(IGNORE_FILE, '*\n');
}

export function ownBatch(root: string): Batch {
  return hideOwnFolder(new Batch(root));
}

/** Reads and writes one of our own files as one step: `change` decides under the lock, and its batch is committed. */
export function changeOwnFile<Result>(
  root: string,
  path: string,
  change: (batch: Batch) => Result,
): Promise<Result> {
  return withLock(root, path, () => {
    const batch = ownBatch(root);
    const result = change(batch);
    batch.commit();
    return result;
  });
}
