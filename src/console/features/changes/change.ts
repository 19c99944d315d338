import type { Board } from '../../../board/board.ts';
import { listed } from '../../../platform/words.ts';
import type { Diff } from '../../../protocols/code/diff.ts';
import { unseenPhrase } from '../../../protocols/code/report.ts';
import type { Commit } from '../../../protocols/code/formats/records.ts';
import type { Advice } from '../../../protocols/pairing/rules/advice.ts';
import type { Entry } from '../../../protocols/report.ts';
import { plainText } from '../../components/index.ts';
import { timeOfDay } from '../../phrases.ts';
import type { Subject } from '../../subject.ts';
import { wordsOf } from '../timeline/Entries.tsx';

export type LoggedWork = Pick<Entry, 'kind' | 'at' | 'agent' | 'task' | 'text'>;

/** Names a change, which is worked out anew as the code moves on. */
export type ChangeName =
  | { readonly kind: 'task' | 'unseen' | 'advice'; readonly id: string }
  | { readonly kind: 'entry'; readonly entry: LoggedWork };

/** A diff, with what the lead needs to judge it. */
export interface Change {
  readonly title: string;
  readonly task: string | null;
  readonly diff: Diff;
  /** What its author said of it. */
  readonly words?: string;
  readonly advice?: Advice;
  readonly commits?: readonly Commit[];
  readonly uncommitted?: readonly string[];
  readonly warning?: string;
}

function taskChange({ session, code }: Board, id: string): Change | null {
  const task = session?.task(id);
  const own = code.task(id);
  if (!task || !own) return null;
  const unseen = unseenPhrase(code, task);
  return {
    ...own,
    title: plainText(`${id} ${task.title ?? ''}`),
    task: id,
    warning: unseen === null ? undefined : `${task.navigator ?? 'The navigator'} has not seen ${unseen}.`,
  };
}

function unseenChange({ session, code }: Board, id: string): Change | null {
  const task = session?.task(id);
  const diff = task && code.neverSeen(task);
  return diff ? { title: `${id}, not seen by ${task.navigator ?? 'a navigator'}`, task: id, diff } : null;
}

function adviceChange({ session, code }: Board, id: string): Change | null {
  const advice = session?.advice.find((each) => each.id === id);
  const fix = advice && code.fix(advice);
  if (!fix) return null;
  const { diff, commits, uncertain } = fix;
  return {
    title: advice.status === 'OPEN' ? `Since ${id} was raised` : `From ${id} to its answer`,
    task: advice.task,
    diff,
    advice,
    commits,
    warning:
      uncertain.length > 0
        ? `${listed(uncertain)} changed before a snapshot could read it, so this may hold too much or too little.`
        : undefined,
  };
}

function entryChange({ code }: Board, entry: LoggedWork): Change | null {
  const { kind, at, agent, task } = entry;
  const diff = code.ofEntry(entry);
  const title = `${kind === 'edit' ? 'Edit' : 'Checkpoint'}${agent === null ? '' : ` by ${agent}`}, ${timeOfDay(at)}`;
  return diff && { title, task, diff, words: kind === 'edit' ? undefined : wordsOf(entry) };
}

/** Null where no snapshot was taken for it. */
export function changeNamed(board: Board, name: ChangeName): Change | null {
  switch (name.kind) {
    case 'task':
      return taskChange(board, name.id);
    case 'unseen':
      return unseenChange(board, name.id);
    case 'advice':
      return adviceChange(board, name.id);
    case 'entry':
      return entryChange(board, name.entry);
  }
}

export function isEditOrCheckpoint(entry: Entry | undefined): entry is Entry {
  return entry?.kind === 'edit' || entry?.kind === 'checkpoint';
}

/** The change behind whatever is selected. */
export function changeOfSubject({ need, advice, entry, task }: Subject): ChangeName | null {
  if (need?.kind === 'unreviewed') return { kind: 'unseen', id: need.subject };
  if (need?.kind === 'dismissed') return { kind: 'advice', id: need.subject };
  if (need?.remedy.action === 'diff') return { kind: 'task', id: need.subject };
  if (advice !== undefined) return { kind: 'advice', id: advice };
  if (isEditOrCheckpoint(entry)) return { kind: 'entry', entry };
  return task === undefined ? null : { kind: 'task', id: task };
}
