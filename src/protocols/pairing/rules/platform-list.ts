import type { ReadFile } from '../../../files/reading/files.ts';
import type { JsonDoc } from '../../../files/reading/whole-formats.ts';
import { sameAgent } from '../../names.ts';
import type { AgentTeam } from '../../teams/roster.ts';
import type { TaskMeta } from '../formats/json.ts';
import { titleKey } from '../task-id.ts';
import { boardTaskId } from '../task-id.ts';
import { isWorking, type Declared } from './declared.ts';

// Agent Teams numbers its own task list. Its task 2 may be our T1, the navigator's half of T1, or none of ours.

type Listed = AgentTeam['tasks'][number];

interface Titled {
  readonly id: string;
  readonly title: string | null;
}

const NAMES_A_TASK = /^\W*(?:(?:drive|nav(?:igate|igator)?|review)\W+)?(?:T|task #?)(\d+)(?:\W?nav)?\b/i;
const NAVIGATES =
  /^\W*(?:(?:T|task #?)\d+\W*)?nav(?:igate|igator|igation)?\b|^\W*review\W+(?:T|task #?)\d|\(nav\w*\)\s*$/i;

/** Whether a subject is that of the navigator's half of a task: "T2nav", "Navigate T2", "Review T2". */
export function isNavigation(subject: string): boolean {
  return NAVIGATES.test(subject);
}

/** The task of ours that a subject names, by its ID in front or by having the same title. */
export function taskNamedBy(subject: string, tasks: readonly Titled[]): string | null {
  const number = NAMES_A_TASK.exec(subject)?.[1];
  if (number !== undefined) return `T${number}`;
  const key = titleKey(subject.replace(/^\W*(drive|nav(igate)?)\b\W*|\s*\((nav\w*|drive)\)\s*$/i, ''));
  return tasks.find(({ title }) => title && [key, titleKey(subject)].includes(titleKey(title)))?.id ?? null;
}

/** The list's tasks by our IDs. Their own numbers count only in a session that has no tasks of its own to go by. */
export function listedByOwnId(
  agentTeam: AgentTeam | null,
  metas: readonly ReadFile<JsonDoc<TaskMeta>>[],
  declared: readonly Declared[],
): Map<string | null, Listed> {
  if (agentTeam === null) return new Map();
  const titled = metas.map(({ key, doc }) => ({
    id: boardTaskId(key) ?? key,
    title: doc?.value?.title ?? null,
  }));
  const driven = agentTeam.tasks.filter(({ subject }) => !isNavigation(subject));
  const ownId = ({ id, subject, status, owner }: Listed): string | null => {
    const named = taskNamedBy(subject, titled);
    const worker = declared.find((agent) => sameAgent(agent.name, owner) && isWorking(agent));
    if (named !== null) return named;
    if (status === 'in_progress' && worker?.task) return worker.role === 'driver' ? worker.task : null;
    return metas.length === 0 ? boardTaskId(id) : null;
  };
  const ids = new Map(driven.map((task) => [task.id, ownId(task)]));
  const isByNumber = ({ id }: Listed): boolean => ids.get(id) === boardTaskId(id);
  // One task known to be numbered otherwise shows that the numbers mean nothing here.
  const numbersHold = driven.every((task) => ids.get(task.id) === null || isByNumber(task));
  const mapped = driven.filter(
    (task) => numbersHold || !isByNumber(task) || taskNamedBy(task.subject, titled) !== null,
  );
  return new Map(
    mapped.map((task) => [
      ids.get(task.id) ?? null,
      { ...task, blockedBy: task.blockedBy.flatMap((other) => ids.get(other) ?? []) },
    ]),
  );
}
