import { relative, resolve } from 'node:path';
import { errorCode } from '../../platform/errors.ts';

export interface WatchRequest {
  readonly root: string;
  /** Whether a path below the root is worth watching, as a file or as a folder. */
  readonly wants: (path: string) => boolean;
  readonly onPath: (path: string) => void;
  /** The watches are in place. What changed before this moment was not reported. */
  readonly onReady: () => void;
  readonly onUnusable: () => void;
}

const OUT_OF_WATCHES = ['ENOSPC', 'EMFILE', 'ENFILE', 'ENOSYS'];

/** Reports the paths at which something happens, and gives the function that stops it. */
export function watchTree({ root, wants, onPath, onReady, onUnusable }: WatchRequest): () => void {
  let isStopped = false;
  // Loaded late, so that the first frame does not wait for it.
  const started = import('chokidar').then(({ watch }) => {
    if (isStopped) return null;
    return (
      watch(root, {
        ignored: (path) => path !== root && !wants(relative(root, path)),
        ignoreInitial: true,
        ignorePermissionErrors: true,
        followSymlinks: false,
        backend: 'native',
        atomic: false,
      })
        .on('all', (_, path) => onPath(relative(root, path)))
        // `all` waits for a burst to settle; `raw` comes at once.
        .on('raw', (_, name, details) => {
          const { watchedPath } = details as { watchedPath?: string };
          if (watchedPath !== undefined) onPath(relative(root, resolve(watchedPath, name ?? '')));
        })
        .on('ready', onReady)
        .on('error', (error) => {
          if (OUT_OF_WATCHES.includes(errorCode(error) ?? '')) onUnusable();
        })
    );
  });
  return () => {
    isStopped = true;
    void started.then((watcher) => watcher?.close());
  };
}
