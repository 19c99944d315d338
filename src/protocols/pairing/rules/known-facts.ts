import { unique } from '../../../platform/lists.ts';
import { sameAgent } from '../../names.ts';
import { editsOf } from '../formats/edits.ts';
import type { KnownFacts } from '../formats/notes.ts';
import type { Session } from '../session.ts';
import { openAdvice } from './advice.ts';
import { taskOfEdit } from './rotation.ts';
import { verificationText } from './verification.ts';
import { isSessionFile } from './write-sets.ts';

const MAX_FILES = 50;
const MAX_ADVICE = 20;

/** The files that the edit log shows an agent to have edited for a task. */
export function filesEdited(session: Session, agent: string, task: string | null): string[] {
  const { drives } = session;
  const own = editsOf(session.editLog).filter(
    (edit) => edit.isEdit && sameAgent(edit.agent, agent) && (taskOfEdit(edit, drives) ?? task) === task,
  );
  return unique(own.map(({ path }) => path)).filter((path) => !isSessionFile(path));
}

/** What a snapshot or a handoff can say before the agent writes a word. `changed` is what git shows of its work. */
export function knownFacts(
  session: Session,
  name: string,
  id: string | null,
  changed: readonly string[],
): KnownFacts {
  const agent = session.teammate(name);
  const task = session.task(id);
  const { verification } = session;
  const checkpoints = session.logEntries.filter((entry) => entry.kind === 'checkpoint' && entry.task === id);
  const files = unique([...filesEdited(session, name, id), ...changed]);
  const assigned = sameAgent(task?.driver, name) ? (task?.files ?? []) : [];
  const advice = openAdvice(session.advice).toSorted((a, b) => Number(b.isBlocking) - Number(a.isBlocking));
  const ranAt = verification?.last ? ` (run at ${verification.last.at})` : '';
  return {
    task: task && agent?.role ? [`${agent.role} of ${task.id}${task.title ? `: ${task.title}` : ''}`] : [],
    nextAction: agent?.nextAction && task ? [agent.nextAction] : [],
    checkpoints: checkpoints.slice(-3).map(({ text }) => `Checkpoint: ${text}`),
    files: (files.length > 0 ? files : assigned.map((scope) => `${scope} (the write set)`)).slice(
      0,
      MAX_FILES,
    ),
    verification: verification ? [`${verificationText(verification)}${ranAt}`] : [],
    advice: advice.slice(0, MAX_ADVICE).map(({ type, id: adviceId, text }) => `${type} ${adviceId}: ${text}`),
  };
}
