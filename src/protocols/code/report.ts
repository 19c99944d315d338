import { unique } from '../../platform/lists.ts';
import { count, listed, shellWord } from '../../platform/words.ts';
import { LEAD, sameAgent } from '../names.ts';
import type { Advice } from '../pairing/rules/advice.ts';
import { isFinished, type Task } from '../pairing/rules/tasks.ts';
import type { Session } from '../pairing/session.ts';
import { nudgeRemedy, type Need, type Report } from '../report.ts';
import { codeOf, type Code } from './code.ts';
import { linesChanged } from './diff.ts';
import { strayChanges } from './rules/write-set.ts';

/** An objection that was answered FIXED while the code is known to have stood still. */
export function isFixedWithNoChange(code: Code, advice: Advice): boolean {
  if (advice.type !== 'OBJECTION' || advice.status !== 'FIXED') return false;
  const fix = code.fix(advice);
  return fix !== null && fix.diff.files.length + fix.commits.length + fix.uncertain.length === 0;
}

function emptyFixes(session: Session, code: Code): Need[] {
  return session.advice
    .filter(({ id, resolution }) => !sameAgent(resolution?.author, LEAD) && !code.journal.accepted.has(id))
    .filter((advice) => isFixedWithNoChange(code, advice))
    .map(({ id, resolution }) => ({
      kind: 'dismissed',
      subject: id,
      text: `${id} was answered FIXED with no change to the code`,
      since: resolution?.at ?? null,
      remedy: { action: 'diff', subject: id },
    }));
}

/** How many of a task's changed lines its navigator has not been shown. */
export function unseenLines(code: Code, task: Pick<Task, 'id' | 'navigator'>): number {
  const unseen = code.unseen(task);
  return unseen ? linesChanged(unseen) : 0;
}

/** All that its navigator has not seen of a task, as `3 lines and logo.png`. Null when there is nothing. */
export function unseenPhrase(code: Code, task: Pick<Task, 'id' | 'navigator' | 'status'>): string | null {
  const own = code.marks.tasks.get(task.id);
  if (task.status === 'done' && !own?.hasEnded && code.journal.problem?.startsWith('No snapshot')) {
    return 'uncaptured changes';
  }
  const lines = unseenLines(code, task);
  const withoutLines = code.unseen(task)?.files.filter((file) => linesChanged(file) === 0) ?? [];
  const paths = unique([...code.unshown(task.id), ...withoutLines].map(({ path }) => path));
  const files = paths.length > 2 ? [count(paths.length, 'file')] : paths;
  return listed([...(lines > 0 ? [count(lines, 'line')] : []), ...files]) || null;
}

function unreviewedTasks(session: Session, code: Code): Need[] {
  return session.tasks.flatMap((task): Need[] => {
    const { id, status, navigator } = task;
    const unseen = status === 'done' && !code.journal.accepted.has(id) ? unseenPhrase(code, task) : null;
    if (unseen === null) return [];
    const who = navigator === null ? 'no navigator has' : `${navigator} has not`;
    return [
      {
        kind: 'unreviewed',
        subject: id,
        text: `${id} was completed with ${unseen} that ${who} seen`,
        since: code.marks.tasks.get(id)?.snapshots.at(-1)?.at ?? null,
        remedy: { action: 'diff', subject: id },
      },
    ];
  });
}

/** Where a hook saw who edited, the pairing rules have said so already. */
function changesOutsideWriteSet(session: Session, code: Code, task: Task): Need[] {
  const { id, driver, status } = task;
  const isOver = isFinished(status);
  if (driver === null || (isOver ? code.journal.accepted.has(id) : task !== session.currentTask)) return [];
  const isKnown = (author: string): boolean => author === LEAD || Boolean(session.teammate(author));
  const changes = strayChanges(session, code, task).filter(({ authors }) => !authors.some(isKnown));
  const [first] = changes;
  if (!first) return [];
  const paths = changes.map(({ path }) => path);
  const named = listed(paths.length > 3 ? [...paths.slice(0, 2), `${paths.length - 2} more`] : paths);
  const widen = `${session.command} writeset ${shellWord(driver)} ${id} PATH...`;
  const request = `${named} changed outside your write set. If that was you, undo it, or name all your files with: ${widen}`;
  return [
    {
      kind: 'outside_write_set',
      subject: id,
      text: `${named} changed outside ${id}'s write set; the author is not known`,
      since: first.since,
      remedy: isOver ? { action: 'diff', subject: id } : nudgeRemedy(driver, request),
    },
  ];
}

export function codeReport(session: Session | null): Report {
  if (session === null || session.isClosed) return {};
  const code = codeOf(session.files);
  if (!code.hasSnapshots && code.journal.problem === null) return {};
  return {
    needs: [
      ...emptyFixes(session, code),
      ...unreviewedTasks(session, code),
      ...session.tasks.flatMap((task) => changesOutsideWriteSet(session, code, task)),
    ],
  };
}
