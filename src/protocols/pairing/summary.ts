import { groupBy } from '../../platform/lists.ts';
import { excerpt, oneLine } from '../../platform/words.ts';
import { agentKey } from '../names.ts';
import type { Advice } from './rules/advice.ts';
import { closeAdvice } from './rules/close-check.ts';
import { escalationsOf } from './rules/escalations.ts';
import { doubtsAboutObjections } from './rules/gate.ts';
import { skippedSteps } from './rules/skipped-steps.ts';
import { isFinished, type Task } from './rules/tasks.ts';
import { verificationState, verificationText } from './rules/verification.ts';
import type { Session } from './session.ts';
import { flagsOf } from './rules/review.ts';

// The technical summary that the lead gives the user: what was done, what each agent found, and what risk remains.

const MAX_ITEMS = 30;
const LONGEST_TEXT = 300;

function section(title: string, items: readonly string[], whenEmpty: string, limit = MAX_ITEMS): string {
  const more = items.length > limit ? [`and ${items.length - limit} more`] : [];
  const lines = [...items.slice(0, limit), ...more].map((item) => `- ${item}`);
  return `## ${title}\n\n${lines.join('\n') || whenEmpty}`;
}

const named = ({ id, title }: Task): string => (title ? `${id} ${title}` : id);
const said = (text: string | undefined): string => (text?.trim() ? `: ${excerpt(text, LONGEST_TEXT)}` : '');
const saidInFull = (text: string | undefined): string => (text?.trim() ? `: ${oneLine(text)}` : '');

function flagged(session: Session): string[] {
  const flags = flagsOf(session).map(
    ({ task, agent, text }) => `${agent}${task ? `, on ${task}` : ''}${saidInFull(text)}`,
  );
  return flags.length > 0 ? [section('Flagged for you', flags, '', Infinity)] : [];
}

function whatWasDone(session: Session): string[] {
  const notes = groupBy(session.log.entries, ({ kind, task }) => (kind === 'complete' ? task : null));
  return session.tasks
    .filter(({ status }) => status === 'done')
    .map((task) => {
      const { driver, navigator } = task;
      const pair = driver ? ` (${driver} drove${navigator ? `, ${navigator} navigated` : ''})` : '';
      return `${named(task)}${pair}${saidInFull(notes.get(task.id)?.[0]?.text.replace(/^done\b/i, ''))}`;
    });
}

const remainsOpen = ({ status, type }: Advice): boolean => status === 'OPEN' && type !== 'FYI';

function finding({ author, type, id, text, status, resolution }: Advice): string {
  const answer = resolution
    ? `${status}${resolution.author ? ` by ${resolution.author}` : ''}${said(resolution.text)}`
    : status;
  return `${author ?? 'Someone'}, ${type} ${id}${said(text)} → ${answer}`;
}

function whatWasFound(session: Session): string[] {
  const objectionsFirst = session.advice
    .filter((item) => !remainsOpen(item))
    .sort((a, b) => Number(b.type === 'OBJECTION') - Number(a.type === 'OBJECTION'));
  const byAuthor = groupBy(
    objectionsFirst,
    ({ author, type }) => `${type === 'OBJECTION'} ${agentKey(author ?? '')}`,
  );
  const decided = escalationsOf(session).flatMap(({ task, by, text, answer }) =>
    answer ? `${by}, escalation of ${task}${said(text)} → ${answer.decision}${said(answer.text)}` : [],
  );
  return [...decided, ...[...byAuthor.values()].flat().map(finding)];
}

function whatRemains(session: Session): string[] {
  const { verification, tasks, advice } = session;
  const open = advice.filter(remainsOpen);
  return [
    ...(verification && verificationState(verification) === 'passed'
      ? []
      : ['The code as it stands has no passing verification']),
    ...doubtsAboutObjections(session).map(({ text }) => text),
    ...open
      .sort((a, b) => Number(b.isBlocking) - Number(a.isBlocking))
      .map(
        ({ type, id, author, text }) => `${type} ${id}${author ? ` of ${author}` : ''} is open${said(text)}`,
      ),
    ...tasks
      .filter(({ status }) => status !== null && !isFinished(status))
      .map((task) => `${named(task)} is not finished`),
    ...tasks
      .filter(({ status }) => status === 'abandoned')
      .map((task) => `${named(task)} was abandoned${said(task.meta?.abandon_note)}`),
    ...skippedSteps(session).map(({ text }) => text),
    ...closeAdvice(session).flatMap(({ code, text }) => (code === 'in_flight' ? [] : text)),
  ];
}

/** Markdown, in which each text of an agent's is one line of a list. */
export function summaryOf(session: Session): string {
  const { goal, team, verification } = session;
  return `${[
    `# ${goal?.title ?? `Team ${team}`}`,
    `Verification: ${verification ? verificationText(verification) : 'the team has none'}.`,
    ...flagged(session),
    section('What was done', whatWasDone(session), 'No task was completed.', Infinity),
    section('What was found', whatWasFound(session), 'No advice was answered.'),
    section('What remains', whatRemains(session), 'Nothing that the files show.'),
  ].join('\n\n')}\n`;
}
