import { Refusal } from '../../../platform/errors.ts';
import { exists } from '../../../files/read.ts';
import { KB } from '../../../platform/limits.ts';
import { chatHeader, chatText } from '../formats/chat.ts';
import { lineCount } from '../formats/edits.ts';
import { openEscalations } from '../rules/escalations.ts';
import { boardTaskId, checkTaskId } from '../task-id.ts';
import { checkTeammate, checkText, checkWord } from './checks.ts';
import { oneTask } from './tasks.ts';
import { changeTeam, type Actor, type TeamWrite } from './team-write.ts';

export function hasChat(write: TeamWrite, task: string): boolean {
  return exists(write.batch.root, write.path(`tasks/${task}/back-forth.md`));
}

export function appendChat(
  write: TeamWrite,
  task: string,
  from: string,
  kind: string,
  message: string,
): void {
  const path = write.path(`tasks/${task}/back-forth.md`);
  // A task of team mode has no chat until it needs one.
  const isFirst = !hasChat(write, task) && write.session.task(task)?.meta === null;
  const isBegun = write.written.some(({ event, payload }) => event === 'task_init' && payload.task === task);
  write.batch.append(
    path,
    `${isFirst && !isBegun ? chatHeader(task) : ''}${chatText(write.now, from, kind, message)}`,
  );
  write.event('chat', { task, from, kind, message });
}

export async function postChat(
  actor: Actor,
  typedTask: string,
  from: string,
  kind: string,
  message: string,
): Promise<void> {
  const checked = [
    checkTeammate(actor, from),
    checkWord(kind, 'kind'),
    checkText(message, 'message'),
  ] as const;
  const task = checkTaskId(typedTask);
  await changeTeam(actor, {}, (write) => {
    if (!hasChat(write, task) && write.session.task(task)?.status !== 'in_progress') {
      throw new Refusal(
        `There is no task ${task}. Create it with: ${write.session.command} task-init ${task}`,
      );
    }
    appendChat(write, task, ...checked);
  });
}

export async function acknowledgeChat(
  actor: Actor,
  typedAgent: string,
  typedTask: string,
  line: number,
): Promise<void> {
  const agent = checkTeammate(actor, typedAgent);
  const task = checkTaskId(typedTask);
  await changeTeam(actor, { ...oneTask(actor, task), changesSeats: true }, (write) => {
    write.setMeta(task, { cursors: { ...write.meta(task).cursors, [agent]: line } });
    write.event('cursor_ack', { task, agent, line });
  });
}

/** Moves an advisor's cursor to the end of the edit log in team mode, or of its task's chat. False when it is on no task. */
export async function markReviewed(actor: Actor, typedAgent: string): Promise<boolean> {
  const agent = checkTeammate(actor, typedAgent);
  return changeTeam(actor, { tailBytes: KB }, (write) => {
    const { session } = write;
    const task = session.teammate(agent)?.task ?? null;
    const chat = session.chatFile(task)?.doc;
    const line =
      session.mode === 'team' ? lineCount(session.editLog) : chat && chat.lines + Number(chat.endsMidLine);
    if (typeof line !== 'number') return false;
    write.batch.replace(write.path(`.review-cursor-${agent}`), `${line}\n`);
    write.event('review', { task, agent, line });
    return true;
  });
}

/** Puts a concern before the lead, in the chat of the task that is named or that the agent is on. Gives that task. */
export async function raiseEscalation(
  actor: Actor,
  typedAgent: string,
  text: string,
  typedTask?: string,
): Promise<string> {
  const agent = checkTeammate(actor, typedAgent);
  checkText(text, 'escalation');
  return changeTeam(actor, {}, (write) => {
    const { session } = write;
    const named = typedTask === undefined ? undefined : boardTaskId(checkTaskId(typedTask));
    const task = session.task(named ?? session.teammate(agent)?.task ?? session.currentTask?.id ?? null)?.id;
    if (task === undefined) {
      throw new Refusal(`There is no task ${named ?? 'under way'} to escalate. Tell the lead directly.`);
    }
    const isRetry = openEscalations(session).some((open) => open.task === task && open.text === text.trim());
    if (isRetry) return task;
    appendChat(write, task, agent, 'ESCALATION', text);
    return task;
  });
}
