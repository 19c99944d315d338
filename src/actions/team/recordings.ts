import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { ownBatch } from '../../files/own-folder.ts';
import { namesIn } from '../../files/read.ts';
import { MB } from '../../platform/limits.ts';
import { CONSOLE_FOLDER } from '../../platform/project.ts';
import { isoMillis, MINUTE } from '../../platform/time.ts';
import type { Team } from '../../protocols/pairing/teams.ts';

export const RECORDINGS_FOLDER = `${CONSOLE_FOLDER}/recordings`;

/** docs/replay.md gives this to users. */
const MAX_BYTES = 1024 * MB;
const OUR_NAME = /-\d{8}T\d{9}Z\.jsonl$/;

/** The oldest recordings, which do not fit the cap. A recorder writes each second, so one that runs is never among them. */
function beyondCap(root: string): string[] {
  const recordings = namesIn(root, RECORDINGS_FOLDER)
    .filter((name) => OUR_NAME.test(name))
    .flatMap((name) => {
      const path = `${RECORDINGS_FOLDER}/${name}`;
      const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
      return stats?.isFile() ? { path, size: stats.size, at: stats.mtimeMs } : [];
    })
    .sort((a, b) => b.at - a.at);
  let total = 0;
  return recordings
    .filter(({ size, at }) => (total += size) > MAX_BYTES && Date.now() - at > MINUTE)
    .map(({ path }) => path);
}

/** Makes room for a recording of the team, and gives the file for it. */
export function newRecording({ root, team }: Team): string {
  const batch = ownBatch(root).replace(`${RECORDINGS_FOLDER}/.gitignore`, '*\n');
  for (const path of beyondCap(root)) batch.remove(path);
  batch.commit();
  return join(root, RECORDINGS_FOLDER, `${team}-${isoMillis(Date.now()).replace(/[-:.]/g, '')}.jsonl`);
}
