import { readText } from '../../../files/read.ts';
import { escapeText } from '../../../files/reading/escaping.ts';
import { isoSeconds } from '../../../platform/time.ts';
import { jsonText } from '../../../platform/validate.ts';
import { linesOf } from '../../../platform/words.ts';
import { sameAgent } from '../../names.ts';
import { FILES } from '../files.ts';
import {
  handoffTemplate,
  hasRealText,
  snapshotTemplate,
  textsUnder,
  type KnownFacts,
} from '../formats/notes.ts';
import { isToRetire } from '../rules/notes.ts';
import { knownFacts } from '../rules/known-facts.ts';
import { isFinished } from '../rules/tasks.ts';
import { boardTaskId, checkTaskId } from '../task-id.ts';
import { findUncommitted } from '../uncommitted.ts';
import { checkTeammate, checkText } from './checks.ts';
import { leaveTask } from './seats.ts';
import { changeTeam, NO_WORK, type Actor, type TeamWrite } from './team-write.ts';
import { worktreeOf } from '../worktree.ts';

export async function submitRetro(actor: Actor, typedAgent: string, text: string): Promise<void> {
  const agent = checkTeammate(actor, typedAgent);
  const written = escapeText(checkText(text, 'retro').trim());
  await changeTeam(actor, {}, (write) => {
    // The reference script wants two lines, and counts a blank one.
    write.batch.replace(
      write.path(`.retro-${agent}.md`),
      written.includes('\n') ? `${written}\n` : `${written}\n\n`,
    );
    write.event('retro', { agent });
  });
}

/** The facts for a note, with what is uncommitted in the write set of a driver, which no hook may have logged. */
function factsFor({ session }: TeamWrite, actor: Actor, agent: string, id: string | null): KnownFacts {
  const task = session.task(id);
  const scopes = [...(task?.files ?? []), ...(session.teammate(agent)?.writeSet ?? [])];
  const drove = task && sameAgent(task.driver, agent) && scopes.length > 0;
  const found = drove
    ? findUncommitted(actor.checkout ?? worktreeOf(actor), { task: task.id, agent }, scopes)
    : null;
  return knownFacts(session, agent, id, found?.work.paths ?? []);
}

/** Gives the path of the agent's handoff, and fills in what is known unless the agent has written in it. */
export async function startHandoff(actor: Actor, typedAgent: string): Promise<string> {
  const agent = checkTeammate(actor, typedAgent);
  return changeTeam(actor, {}, (write) => {
    const path = write.path(`handoff-${agent}.md`);
    const facts = factsFor(write, actor, agent, write.session.teammate(agent)?.task ?? null);
    const old = readText(actor.root, path) ?? '';
    const template = handoffTemplate(agent, facts);
    const hasOwnHeading = linesOf(old).some(
      (line) => line.startsWith('#') && !template.includes(line.trimEnd()),
    );
    if (!hasRealText(old) && !hasOwnHeading) write.batch.replace(path, template);
    write.event('handoff', { agent });
    return path;
  });
}

/** Gives the path of the agent's snapshot. The template for a new task goes below anything written for an earlier one. */
export function writeSnapshot(write: TeamWrite, agent: string, typedTask: string, facts: KnownFacts): string {
  const task = checkTaskId(typedTask);
  const path = write.path(`snapshot-${agent}.md`);
  const old = readText(write.batch.root, path) ?? '';
  const tasks = textsUnder(old, /^task$/i);
  const isWritten = hasRealText(
    linesOf(old)
      .filter((line) => !tasks.includes(line.trim()))
      .join('\n'),
  );
  const template = snapshotTemplate(agent, typedTask, facts);
  if (!isWritten) write.batch.replace(path, template);
  else if (!tasks.some((id) => boardTaskId(id) === boardTaskId(task))) {
    write.batch.append(path, `\n${template}`);
  }
  write.event('snapshot', { task, agent });
  return path;
}

export async function startSnapshot(actor: Actor, typedAgent: string, typedTask: string): Promise<string> {
  const agent = checkTeammate(actor, typedAgent);
  const id = boardTaskId(checkTaskId(typedTask));
  return changeTeam(actor, {}, (write) =>
    writeSnapshot(write, agent, typedTask, factsFor(write, actor, agent, id)),
  );
}

/** Lets a compacted teammate go, and frees its seats for a fresh one. False when it is not to be retired. */
export async function retireTeammate(actor: Actor, typedAgent: string): Promise<boolean> {
  const agent = checkTeammate(actor, typedAgent);
  return changeTeam(actor, { changesSeats: true }, (write) => {
    const { session } = write;
    if (!isToRetire(session, agent)) return false;
    const task = session.teammate(agent)?.task ?? '';
    for (const { id, status } of session.tasks) if (!isFinished(status)) leaveTask(write, id, agent);
    write.setState(agent, { phase: 'shutdown', ...NO_WORK, next_action: 'Retired after a compaction' });
    write.batch.remove(session.fileFor(FILES.compactStop, agent)?.path ?? '');
    write.event('retired', { agent, task });
    return true;
  });
}

/** Marks that an agent's client is compacting its context, or has done so and a handoff is due. */
export async function markCompaction(
  actor: Actor,
  agent: string,
  stage: 'pending' | 'done',
  trigger: string,
  summary = '',
): Promise<void> {
  await changeTeam(actor, {}, (write) => {
    const marker = jsonText({ agent, trigger, created_at: isoSeconds(write.now) });
    const pending = write.path(`.compact-pending-${agent}.json`);
    if (stage === 'pending') write.batch.replace(pending, marker);
    else write.batch.replace(write.path(`.compact-stop-${agent}.json`), marker).remove(pending);
    if (summary.trim() !== '') {
      write.batch.append(
        write.path('COMPACTIONS.md'),
        `\n## ${isoSeconds(write.now)} — ${agent}\n${escapeText(summary)}\n`,
      );
    }
    write.event('compaction', { agent, stage, trigger });
  });
}

/** Lifts a pending compaction whose client ended before it finished. */
export async function clearCompaction(actor: Actor, agent: string): Promise<void> {
  await changeTeam(actor, {}, (write) => {
    write.batch.remove(write.path(`.compact-pending-${checkTeammate(actor, agent)}.json`));
    write.event('compaction_cleared', { agent });
  });
}
