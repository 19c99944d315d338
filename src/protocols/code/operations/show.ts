import { Refusal } from '../../../platform/errors.ts';
import { isoMillis } from '../../../platform/time.ts';
import { count, excerpt, shellWord } from '../../../platform/words.ts';
import { checkAgent, sameAgent } from '../../names.ts';
import { readSession } from '../../pairing/operations/team-write.ts';
import type { Task } from '../../pairing/rules/tasks.ts';
import type { Session } from '../../pairing/session.ts';
import { boardTaskId } from '../../pairing/task-id.ts';
import type { Team } from '../../pairing/teams.ts';
import { availabilityIn, WHY_NO_CODE } from '../availability.ts';
import { Code } from '../code.ts';
import { linesChanged, type Diff } from '../diff.ts';
import { loadJournal } from '../files.ts';
import { withRecords } from '../formats/journal.ts';
import type { ShownRecord } from '../formats/records.ts';
import { writeRequest } from '../requests.ts';
import { firstPortion } from '../rules/portion.ts';
import { appendRecords } from './store.ts';
import { takeSnapshots } from './take.ts';

export interface Showing {
  /** A unified diff; empty when there is nothing to show. */
  readonly diff: string;
  /** Sentences for the agent, to follow it. */
  readonly notes: readonly string[];
  /** The snapshots are up to date, so that an empty diff means that all has been seen. */
  readonly isComplete: boolean;
  /** To be called once it has been printed. */
  readonly markShown: () => void;
}

export interface ShowOptions {
  /** How much of a diff there is room for. With 0, the notes only say what is left. */
  readonly bytes?: number;
  /** What the agent types for more, before a task's ID. With it, no note says that nothing is new. */
  readonly command?: string;
}

function onlyNotes(notes: readonly string[], isComplete: boolean): Showing {
  return { diff: '', notes, isComplete, markShown: () => undefined };
}

/** The last task that the agent navigated and that ended with lines it has not seen. */
function owedTask(session: Session, code: Code, agent: string): Task | undefined {
  return session.tasks.findLast(
    (task) =>
      task.status === 'done' &&
      sameAgent(task.navigator, agent) &&
      !code.journal.accepted.has(task.id) &&
      (code.unseen(task)?.files.length ?? 0) > 0,
  );
}

function namedTask(session: Session, typed: string): Task {
  const task = session.task(boardTaskId(typed));
  if (!task) throw new Refusal(`There is no task ${excerpt(typed, 64)}.`);
  return task;
}

/** The next portion of what an agent has not been shown: of the named task, else the current one, else the last that it navigated. */
export async function showUnseen(
  team: Team,
  typedAgent: string,
  typedTask: string | null,
  options: ShowOptions = {},
): Promise<Showing> {
  const agent = checkAgent(typedAgent);
  const session = readSession(team);
  const named = typedTask === null ? null : namedTask(session, typedTask);
  const availability = availabilityIn(team.root);
  if (availability !== 'on') return onlyNotes([WHY_NO_CODE[availability]], false);
  if (!session.isClosed) writeRequest(team, [], Date.now(), null);
  await takeSnapshots(team);

  const journal = loadJournal(team);
  const code = new Code(journal, availability);
  const owed = owedTask(session, code, agent);
  const task = named ?? session.currentTask ?? owed;
  const { bytes, command = `${session.command} diff ${shellWord(agent)}` } = options;
  const isComplete = journal.problem === null;
  const notes = journal.problem === null ? [] : [journal.problem];
  if (owed && owed !== task && bytes === undefined) {
    notes.push(`${owed.id} ended with changes that you have not seen: ${command} ${owed.id}`);
  }
  const unseen = task && code.unseen(task, agent);
  if (!task || !unseen?.files.length) {
    const nothing = task
      ? `Nothing new in ${task.id}.`
      : 'No task is under way, and there is nothing new to see.';
    return onlyNotes(options.command === undefined ? [nothing, ...notes] : notes, isComplete);
  }
  const more = (rest: Diff, run: string): string => {
    const amount = `${count(linesChanged(rest), 'more line')} in ${count(rest.files.length, 'file')}`;
    return `${task.id} has ${amount} that you have not seen. ${run}: ${command} ${task.id}`;
  };
  if (bytes === 0) return onlyNotes([more(unseen, 'Run'), ...notes], isComplete);

  const { text, files } = firstPortion(unseen, bytes);
  const snapshot = code.marks.tasks.get(task.id)?.snapshots.at(-1)?.number ?? 0;
  const record: ShownRecord = {
    version: 1,
    type: 'shown',
    at: isoMillis(Date.now()),
    agent,
    task: task.id,
    files: files.map((file) => ({ ...file, snapshot })),
  };
  const rest = new Code(withRecords(journal, [record]), availability).unseen(task, agent);
  if (rest?.files.length) notes.unshift(more(rest, options.command === undefined ? 'Run again' : 'Run'));
  return { diff: text, notes, isComplete, markShown: () => appendRecords(team, [record]) };
}
