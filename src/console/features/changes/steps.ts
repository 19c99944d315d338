import type { Board } from '../../../board/board.ts';
import { groupBy } from '../../../platform/lists.ts';
import { memo } from '../../../platform/memo.ts';
import type { Code } from '../../../protocols/code/code.ts';
import type { Advice } from '../../../protocols/pairing/rules/advice.ts';
import type { DatedLogEntry } from '../../../protocols/pairing/rules/log-times.ts';
import type { Task } from '../../../protocols/pairing/rules/tasks.ts';
import { wordsOf } from '../timeline/Entries.tsx';
import type { ChangeName } from './change.ts';

/** A row of the Changes view: a task, or a part of one. */
export interface Step {
  readonly id: string;
  readonly name: ChangeName;
  readonly label: string;
  readonly text: string;
  readonly at: number | null;
}

function checkpointStep(entry: DatedLogEntry): Step {
  const { at, agent, text } = entry;
  const id = `${at ?? ''} ${text.slice(0, 80)}`;
  return { id, name: { kind: 'entry', entry }, label: agent ?? '', text: wordsOf(entry), at };
}

function adviceStep({ id, text, at, resolution }: Advice): Step {
  return { id, name: { kind: 'advice', id }, label: id, text, at: resolution?.at ?? at };
}

function taskSteps(code: Code, task: Task, parts: readonly Step[]): Step[] {
  const { id, title, navigator } = task;
  const unseen: Step = {
    id: `unseen ${id}`,
    name: { kind: 'unseen', id },
    label: '',
    text: `not seen by ${navigator ?? 'a navigator'}`,
    at: null,
  };
  return [
    { id, name: { kind: 'task', id }, label: id, text: title ?? '', at: null },
    ...(code.neverSeen(task)?.files.length ? [unseen] : []),
    ...parts.toSorted((a, b) => (a.at ?? 0) - (b.at ?? 0)).reverse(),
  ];
}

const stepsFrom = memo(
  (code: Code, tasks: readonly Task[], log: readonly DatedLogEntry[], advice: readonly Advice[]): Step[] => {
    const checkpoints = groupBy(
      log.filter((entry) => entry.kind === 'checkpoint' && code.hasCheckpoint(entry)),
      ({ task }) => task,
    );
    const raised = groupBy(
      advice.filter(({ id, type }) => type !== 'FYI' && code.marks.raised.has(id)),
      ({ task }) => task,
    );
    const byId = new Map(tasks.map((task) => [task.id, task]));
    return [...code.marks.tasks.keys()].reverse().flatMap((id) => {
      const task = byId.get(id);
      const parts = [
        ...(checkpoints.get(id) ?? []).map(checkpointStep),
        ...(raised.get(id) ?? []).map(adviceStep),
      ];
      return task ? taskSteps(code, task, parts) : [];
    });
  },
);

/** Each task that has snapshots, followed by its parts. The newest come first. */
export function stepsOf({ session, code }: Board): readonly Step[] {
  return session ? stepsFrom(code, session.tasks, session.logEntries, session.advice) : [];
}
