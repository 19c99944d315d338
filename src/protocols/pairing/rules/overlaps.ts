import { fileOf, type Files } from '../../../files/reading/files.ts';
import { excerpt, listed } from '../../../platform/words.ts';
import type { Need } from '../../report.ts';
import { OVERLAPS } from '../overlaps.ts';
import { sessionOf } from '../session.ts';
import { isDismissed, noticeId } from './skipped-steps.ts';

/** One notice for each other team. It comes back after a dismissal when more files are shared. */
export function overlapNeeds(files: Files): Need[] {
  const session = sessionOf(files);
  if (!session || session.isClosed) return [];
  return (fileOf(files, OVERLAPS)?.doc?.value ?? []).flatMap(({ team, paths }): Need[] => {
    const about = { kind: 'overlap', subject: paths.length > 1 ? `${team}+${paths.length}` : team } as const;
    const text = `Team ${team} has also changed ${excerpt(listed(paths), 200)}, so the two branches may conflict`;
    if (isDismissed(session, about)) return [];
    return [{ ...about, text, since: null, remedy: { action: 'dismiss', notice: noticeId(about) } }];
  });
}
