import { renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isoMillis } from '../../../platform/time.ts';
import type { TeamWrite } from './team-write.ts';

/**
 * Renames whatever has a name in the team's folder, be it a folder, a link or a file too large to copy.
 * What the write appends under that name starts a new file. Gives the new path.
 */
export function setAside(write: TeamWrite, name: string): string {
  const aside = write.path(`${name}.unreadable-${isoMillis(write.now).replaceAll(':', '')}`);
  write.batch.step(aside, (target, undos) => {
    const source = join(dirname(target), basename(name));
    renameSync(source, target);
    undos.push(() => renameSync(target, source));
    return () => undefined;
  });
  return aside;
}
