import { attempt } from '../../platform/errors.ts';
import { readText } from '../../files/read.ts';
import { listingOf } from '../../platform/file-names.ts';
import { attributeCheck, parseAttributes } from '../../platform/git-status.ts';
import { lookWithGit } from '../../platform/git.ts';
import { KB } from '../../platform/limits.ts';
import { isMadeOfCredentials, isNamedAsCredentials, isPrivate } from '../code/withheld.ts';
import { fenced } from './markdown.ts';
import type { Job } from './job.ts';

export interface Room {
  /** For the files that the packet names. */
  readonly named: number;
  /** For other files, in the order of their paths. */
  readonly others: number;
}

const MAX_PATHS = 500;
/** A longer file that nobody asked for is most likely generated. */
const LONGEST_OTHER = 16 * KB;

/** The packet, followed by as much of the project as there is room for. For executors that cannot read files, and never a secret. */
export async function packetWithFiles({ listFiles, folder, packet }: Job, room: Room): Promise<string> {
  const paths = await listFiles();
  const attribute = parseAttributes(
    await lookWithGit(folder, attributeCheck(['filter']), {}, listingOf(paths)),
  );
  const filtered = new Set(paths.filter((path) => (attribute(path, 'filter') ?? 'unset') !== 'unset'));
  const sections = new Map<string, string>();
  const add = (candidates: readonly string[], total: number, longest: number): void => {
    let left = total;
    for (const path of left > 0 ? candidates : []) {
      if (isNamedAsCredentials(path) || isPrivate(folder, path) || filtered.has(path)) continue;
      const text = attempt(() => readText(folder, path)) ?? '';
      if (
        text.length > Math.min(left, longest) ||
        text.includes('\0') ||
        isMadeOfCredentials(text) ||
        packet.includes(text.trim())
      ) {
        continue;
      }
      sections.set(path, `## ${path}\n\n${fenced(text)}`);
      left -= text.length;
    }
  };
  add(
    paths.filter((path) => packet.includes(path)),
    room.named,
    room.named,
  );
  const listed = paths.slice(0, MAX_PATHS);
  add(
    listed.filter((path) => !sections.has(path)),
    room.others,
    LONGEST_OTHER,
  );
  return [
    packet,
    '# The project',
    'You cannot read files, so here are their paths and the text of some. You will be shown each file that the plan names. Never overwrite one whose text you have not seen.',
    fenced(listed.join('\n')),
    ...sections.values(),
  ].join('\n\n');
}
