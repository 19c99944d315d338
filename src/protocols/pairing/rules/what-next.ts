import { listed, quoted, shellWord } from '../../../platform/words.ts';
import { sameAgent } from '../../names.ts';
import { autoModeOf } from '../auto-mode.ts';
import { FILES } from '../files.ts';
import type { Session } from '../session.ts';
import { openEscalations } from './escalations.ts';
import { readyFor, retroOf } from './notes.ts';
import { reviewOf } from './review.ts';
import { isFinished, type Task } from './tasks.ts';
import { turnOf, upcomingTask, type Turn } from './turn.ts';
import { closingDue, RETRO_COMMAND } from './closing.ts';

// Every answer to an agent ends with what it should do next, which saves the wake that would have said it.

export const END_TURN = 'End your turn: you are woken when you are needed.';

/** A task as its pair must know it. */
export function taskText({ id, title, description, doneWhen, files }: Task): string {
  const lines = [
    `${id} ${title ?? ''}`.trim(),
    description,
    doneWhen && `Done when: ${doneWhen}`,
    files.length > 0 && `Write set: ${files.join(', ')}`,
  ];
  return lines.filter(Boolean).join('\n');
}

function submitting(session: Session, note: string): string {
  return `${session.commitsOnApproval ? '' : 'commit, and '}run: pair submit "${note}"`;
}

export function requestFor(session: Session, turn: Turn): string {
  const { id, driver, navigator } = turn.task;
  switch (turn.kind) {
    case 'ready':
      return `Read the code that ${id} touches, then tell ${driver ?? ''} what to watch for: pair ready "the risks, in brief"`;
    case 'drive':
      return `Do ${id}. When it is done, ${submitting(session, 'what you did, and how you tested it')}`;
    case 'fix_checks':
      return `Make the checks pass, ${submitting(session, 'what you fixed')}. If they fail for a reason outside the plan: pair escalate "why"`;
    case 'answer': {
      const ids = turn.advice.slice(0, 5).map((item) => item.id);
      const answer = `Answer ${listed(ids)}: pair answer ${ids.length > 1 ? 'ID' : (ids[0] ?? '')} fixed|rejected "how, or why not"`;
      const isSubmitted = reviewOf(session, id) !== null;
      return isSubmitted
        ? `${answer}. If you change the code, then ${submitting(session, 'what changed')}`
        : answer;
    }
    case 'resubmit':
      return `When your changes are done, ${submitting(session, 'what changed')}`;
    case 'verdict':
      return navigator === null
        ? `${id} has no navigator to review it. If nobody else can, complete it unreviewed: pair approve`
        : `Give your verdict on ${id}: pair approve "what you checked", or send it back: pair advise objection "what is wrong, and where". A smell or steer blocks nothing: to have it acted on, end your turn without approving`;
  }
}

/** What a driver can do while its submission is judged. */
function meanwhile(session: Session, agent: string, task: Task): string {
  const upcoming = task.navigator === null ? undefined : upcomingTask(session);
  if (upcoming && !readyFor(session, agent, upcoming.id)) {
    return `Edit nothing while ${task.id} is under review. You navigate ${upcoming.id} next, so read ahead for it now, and run: pair ready "the risks, in brief"\n${quoted(taskText(upcoming))}`;
  }
  const isLast = session.tasks.every((each) => each === task || isFinished(each.status));
  return isLast && autoModeOf(session.files) !== null && retroOf(session, agent) === null
    ? `${task.id} is the plan's last task, so give your retro now: ${RETRO_COMMAND}`
    : END_TURN;
}

/** An agent on the reference script is given nothing by us, and reads and answers a submission in the chat. */
function hasVerdictInChat(session: Session, { id, navigator }: Task): boolean {
  if (navigator === null || session.fileFor(FILES.given, navigator)) return false;
  return sameAgent(session.chat(id).at(-1)?.from, navigator);
}

export function whatNext(session: Session, name: string): string {
  const agent = session.teammate(name);
  const [closing] = agent ? closingDue(session, agent) : [];
  if (closing) return closing.request;
  if (openEscalations(session).length > 0) return `The lead must decide on the escalation. ${END_TURN}`;
  const turn = turnOf(session);
  if (turn && sameAgent(turn.agent, name)) return requestFor(session, turn);
  const task = session.currentTask;
  if (!task || !sameAgent(task.driver, name)) return END_TURN;
  if (turn?.kind === 'ready') {
    return `Read the code that ${task.id} touches. ${turn.agent}'s READY comes before your first edit: if you get there first, end your turn, and it wakes you.`;
  }
  if (reviewOf(session, task.id) === null) return END_TURN;
  return hasVerdictInChat(session, task)
    ? `${task.navigator ?? ''} does not use pair, and cannot approve. Once it agrees in the chat, run: ${session.command} task-complete ${shellWord(task.id)} ${shellWord(name)} done "the result"`
    : meanwhile(session, name, task);
}
