import { homedir } from 'node:os';
import { textAfter } from '../../files/reading/change.ts';
import { UNSAVED_PATH } from '../../protocols/code/files.ts';
import type { Recording, TimedChange } from '../recording.ts';
import { splicesFor } from '../splices.ts';
import { isSnapshots } from './redact.ts';

/** The command that agents type lies in the state folder of whoever recorded, by default below their home. */
function recordedHome({ changes }: Recording): string | undefined {
  const command = changes.find(({ path }) => path === '@session-command');
  return command && 'text' in command
    ? /(\/[^']+?)\/\.local\/state\/popcorn\//.exec(command.text)?.[1]
    : undefined;
}

/** The recording with paths in the project relative, and `~` for the home folder. Code stays as it was written. */
export function withShortPaths(recording: Recording, root: string | null): Recording {
  const starts = new Map([
    [homedir(), '~/'],
    [recordedHome(recording), '~/'],
    [root, ''],
  ]);
  const folders = [...starts.keys()].filter((folder): folder is string => (folder ?? '').length > 1);
  const choices = folders
    .sort((a, b) => b.length - a.length)
    .map((folder) => folder.replace(/[^\w/]/g, '\\$&'));
  if (choices.length === 0) return recording;
  // In JSON a path may follow an escaped line break.
  const pattern = new RegExp(`(?:(?<![\\w.-])|(?<=\\\\[nt]))(${choices.join('|')})/`, 'g');
  const shorten = (text: string): string =>
    text.replace(pattern, (_, folder: string) => starts.get(folder) ?? '');

  const texts = new Map<string, { long: string; short: string }>();
  const changes = recording.changes.flatMap((change): TimedChange[] => {
    if (!('text' in change) || isSnapshots(change.path) || change.path === UNSAVED_PATH) return [change];
    const { t, path, at } = change;
    const before = texts.get(path) ?? { long: '', short: '' };
    const long = textAfter(before.long, change);
    if (change.op !== 'splice') {
      const shortened = { ...change, text: shorten(change.text) };
      texts.set(path, { long, short: textAfter(before.short, shortened) });
      return [shortened];
    }
    const short = shorten(long);
    texts.set(path, { long, short });
    if (short === long && before.short === before.long) return [change];
    // A slice would keep the whole text of each rewrite in memory.
    return splicesFor(before.short, { op: 'write', path, at, text: short }).map((each) => ({
      ...each,
      t,
      text: structuredClone(each.text),
    }));
  });
  return recording.withChanges(changes);
}
