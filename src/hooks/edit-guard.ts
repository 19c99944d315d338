import { sameAgent } from '../protocols/names.ts';
import { FILES } from '../protocols/pairing/files.ts';
import { isLongGone } from '../protocols/pairing/rules/gone.ts';
import { isInWriteSet, isPlanFile } from '../protocols/pairing/rules/write-sets.ts';
import type { Teammate } from '../protocols/pairing/rules/teammates.ts';
import type { Session } from '../protocols/pairing/session.ts';
import { listed, shellWord } from '../platform/words.ts';
import type { PathKey } from './edited-paths.ts';

/** The agent who drives instead of this one: by its seat, else by having said so first. */
function otherDriver(session: Session, agent: Teammate): Teammate | undefined {
  const holdsSeat = ({ name, task }: Teammate): boolean =>
    Boolean(session.task(task)?.meta) && sameAgent(session.task(task)?.driver, name);
  const saidAt = ({ name }: Teammate): number => session.fileFor(FILES.states, name)?.at ?? 0;
  if (holdsSeat(agent)) return undefined;
  const others = session.teammates.filter(
    (other) => other !== agent && other.role === 'driver' && !isLongGone(session, other.name, Date.now()),
  );
  const isDriving = (other: Teammate): boolean =>
    other.phase === 'driving' && session.task(other.task)?.status === 'in_progress';
  return (
    others.find(holdsSeat) ??
    others.find((other) => isDriving(other) && (!isDriving(agent) || saidAt(other) < saidAt(agent)))
  );
}

/** Why the agent may not edit these paths, or null. One that has no place in the team is left alone. */
export function editRefusal(
  session: Session,
  name: string,
  paths: readonly string[],
  key: PathKey,
): string | null {
  const agent = session.teammate(name);
  if (!agent || paths.length === 0) return null;
  const { command } = session;
  const { role, task, writeSet } = agent;
  const start = `popcorn refused this edit to ${listed(paths)}:`;
  if (role === 'navigator' || role === 'advisor') {
    return `${start} you are the ${role}${task ? ` of ${task}` : ''}, and only the driver edits. Say what should change with: pair advise objection|smell|steer "text"`;
  }
  const driver = otherDriver(session, agent);
  if (driver) {
    return `${start} ${driver.name} is the driver${driver.task ? ` of ${driver.task}` : ''}, and only one agent drives at a time. Wait for your turn, or ask the lead.`;
  }
  const scopes = writeSet.map(key);
  const outside =
    scopes.length === 0
      ? []
      : paths.filter((path) => !isInWriteSet(scopes, key(path)) && !isPlanFile(session, path));
  if (outside.length === 0) return null;
  return `${start} ${listed(outside)} is outside your write set (${writeSet.slice(0, 20).join(', ')}). If the task cannot be done without it, widen the set, and say why when you submit: ${command} writeset ${[name, task ?? 'TASK', ...writeSet, ...outside].map(shellWord).join(' ')}`;
}
