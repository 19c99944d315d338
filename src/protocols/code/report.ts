import { wholeSeconds } from '../../platform/time.ts';
import { count, listed, shellWord } from '../../platform/words.ts';
import { LEAD, sameAgent } from '../names.ts';
import { editsOf } from '../pairing/formats/edits.ts';
import type { Advice } from '../pairing/rules/advice.ts';
import { isInWriteSet } from '../pairing/rules/needs.ts';
import type { Task } from '../pairing/rules/tasks.ts';
import type { Session } from '../pairing/session.ts';
import { nudgeRemedy, type Need, type Report } from '../report.ts';
import { codeOf, type Code } from './code.ts';
import { linesChanged } from './diff.ts';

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

function unreviewedTasks(session: Session, code: Code): Need[] {
  return session.tasks.flatMap((task): Need[] => {
    const { id, status, navigator } = task;
    const lines = status === 'done' && !code.journal.accepted.has(id) ? unseenLines(code, task) : 0;
    if (lines === 0) return [];
    const who = navigator === null ? 'no navigator has' : `${navigator} has not`;
    return [
      {
        kind: 'unreviewed',
        subject: id,
        text: `${id} was completed with ${count(lines, 'line')} that ${who} seen`,
        since: code.marks.tasks.get(id)?.snapshots.at(-1)?.at ?? null,
        remedy: { action: 'diff', subject: id },
      },
    ];
  });
}

/** Those that a hook saw are in the edit log, and the pairing rules name their author. Of the others nobody knows it. */
function changesOutsideWriteSet(session: Session, code: Code): Need[] {
  const task = session.currentTask;
  const driver = session.teammate(task?.driver ?? null);
  const snapshots = code.marks.tasks.get(task?.id ?? '')?.snapshots ?? [];
  if (!task || !driver || driver.writeSet.length === 0 || snapshots.length === 0) return [];
  const outside = (code.task(task.id)?.diff.files ?? [])
    .map(({ path }) => path)
    .filter((path) => !isInWriteSet(driver.writeSet, path));
  if (outside.length === 0) return [];

  const startedAt = code.journal.snapshots.shared[(snapshots[0]?.number ?? 0) - 1]?.at ?? 0;
  const edits = editsOf(session.editLog).filter(({ isEdit, at }) => isEdit && at >= wholeSeconds(startedAt));
  const logged = new Set(
    edits.filter(({ agent }) => session.teammate(agent) ?? agent === LEAD).map(({ path }) => path),
  );
  const paths = outside.filter((path) => !logged.has(path));
  if (paths.length === 0) return [];
  const named = listed(paths.length > 3 ? [...paths.slice(0, 2), `${paths.length - 2} more`] : paths);
  const widen = `${session.command} writeset ${shellWord(driver.name)} ${task.id} PATH...`;
  return [
    {
      kind: 'outside_write_set',
      subject: task.id,
      text: `${named} changed outside ${task.id}'s write set; the author is not known`,
      since: snapshots.find(({ steps }) => steps.some(({ path }) => path === paths[0]))?.at ?? null,
      remedy: nudgeRemedy(
        driver.name,
        `${named} changed outside your write set. If that was you, undo it, or name all your files with: ${widen}`,
      ),
    },
  ];
}

export function codeReport(session: Session | null): Report {
  if (session === null || session.isClosed) return {};
  const code = codeOf(session.files);
  if (!code.hasSnapshots) return {};
  return {
    needs: [
      ...emptyFixes(session, code),
      ...unreviewedTasks(session, code),
      ...changesOutsideWriteSet(session, code),
    ],
  };
}
