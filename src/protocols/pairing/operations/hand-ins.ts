import { readText } from '../../../files/read.ts';
import { escapeText } from '../../../files/reading/escaping.ts';
import { isoSeconds } from '../../../platform/time.ts';
import { jsonText } from '../../../platform/validate.ts';
import { linesOf } from '../../../platform/words.ts';
import { checkAgent } from '../../names.ts';
import { handoffTemplate, hasRealText, snapshotTemplate, textsUnder } from '../formats/notes.ts';
import { boardTaskId, checkTaskId } from '../task-id.ts';
import { checkText } from './checks.ts';
import { changeTeam, type Actor } from './team-write.ts';

export async function submitRetro(actor: Actor, typedAgent: string, text: string): Promise<void> {
  const agent = checkAgent(typedAgent);
  const written = escapeText(checkText(text, 'retro').trim());
  await changeTeam(actor, { reads: [] }, (write) => {
    // The reference script wants two lines, and counts a blank one.
    write.batch.replace(
      write.path(`.retro-${agent}.md`),
      written.includes('\n') ? `${written}\n` : `${written}\n\n`,
    );
    write.event('retro', { agent });
  });
}

/** Gives the path of the agent's handoff, and writes the template there unless it holds text. */
export async function startHandoff(actor: Actor, typedAgent: string): Promise<string> {
  const agent = checkAgent(typedAgent);
  return changeTeam(actor, { reads: [] }, (write) => {
    const path = write.path(`handoff-${agent}.md`);
    if ((readText(actor.root, path) ?? '').trim() === '') write.batch.replace(path, handoffTemplate(agent));
    write.event('handoff', { agent });
    return path;
  });
}

/** Gives the path of the agent's snapshot. The template for a new task goes below anything written for an earlier one. */
export async function startSnapshot(actor: Actor, typedAgent: string, typedTask: string): Promise<string> {
  const [agent, task] = [checkAgent(typedAgent), checkTaskId(typedTask)];
  return changeTeam(actor, { reads: [] }, (write) => {
    const path = write.path(`snapshot-${agent}.md`);
    const old = readText(actor.root, path) ?? '';
    const tasks = textsUnder(old, /^task$/i);
    const isWritten = hasRealText(
      linesOf(old)
        .filter((line) => !tasks.includes(line.trim()))
        .join('\n'),
    );
    if (!isWritten) write.batch.replace(path, snapshotTemplate(agent, typedTask));
    else if (!tasks.some((id) => boardTaskId(id) === boardTaskId(task))) {
      write.batch.append(path, `\n${snapshotTemplate(agent, typedTask)}`);
    }
    write.event('snapshot', { task, agent });
    return path;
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
  await changeTeam(actor, { reads: [] }, (write) => {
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
  await changeTeam(actor, { reads: [] }, (write) => {
    write.batch.remove(write.path(`.compact-pending-${checkAgent(agent)}.json`));
    write.event('compaction_cleared', { agent });
  });
}
