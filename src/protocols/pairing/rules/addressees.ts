import { unique } from '../../../platform/lists.ts';
import { sameAgent } from '../../names.ts';
import type { Advice } from './advice.ts';
import { isFinished, type Role } from './tasks.ts';
import type { Session } from '../session.ts';

/** Who has a role on a task: by its seat, or where it has none, by their own word. */
export function inRole(session: Session, task: string | null, role: Role): string[] {
  const seated = session.task(task)?.[role];
  if (seated) return [seated];
  return session.teammates
    .filter((agent) => task !== null && agent.task === task && agent.role === role)
    .map(({ name }) => name);
}

/**
 * Who must answer advice: the driver of its task, else whoever drives now, else whoever drove its task,
 * else that task's navigator. Never its author. Empty when no seat says.
 */
export function answerersOf(session: Session, { task, author }: Pick<Advice, 'task' | 'author'>): string[] {
  const present = (names: readonly string[]): string[] =>
    unique(names).filter((name) => !sameAgent(name, author) && session.teammate(name)?.phase !== 'shutdown');
  const ofItsTask = present(inRole(session, task, 'driver'));
  if (ofItsTask.length > 0 && !isFinished(session.task(task)?.status)) return ofItsTask;
  const driving = session.teammates.filter(
    ({ role, phase }) => role === 'driver' && phase !== 'completed' && phase !== 'bench',
  );
  const choices = [
    present(driving.map(({ name }) => name)),
    ofItsTask,
    present(inRole(session, task, 'navigator')),
  ];
  return choices.find((names) => names.length > 0) ?? [];
}

/** With nobody seated to answer an objection, it falls to everyone but its author. */
export function mustAnswer(session: Session, advice: Advice, agent: string): boolean {
  const answerers = answerersOf(session, advice);
  if (answerers.length > 0) return answerers.some((name) => sameAgent(name, agent));
  return advice.isBlocking && !sameAgent(advice.author, agent) && session.teammate(agent) !== undefined;
}

/** `mustAnswer` for a long ledger, whose items share a few tasks and authors. */
export function adviceFor(session: Session, advice: readonly Advice[], agent: string): Advice[] {
  const verdicts = new Map<string, boolean>();
  return advice.filter((item) => {
    const key = JSON.stringify([item.task, item.author, item.isBlocking]);
    const verdict = verdicts.get(key) ?? mustAnswer(session, item, agent);
    verdicts.set(key, verdict);
    return verdict;
  });
}
