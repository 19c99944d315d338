import { findAgent, loadBoard, type Board } from '../board/board.ts';
import { popcornCommand } from '../protocols/launcher.ts';
import { owedBy } from '../protocols/mail/rules.ts';
import { messageText, notificationText, pairMeaning } from '../protocols/messages/wording.ts';
import { LEAD, sameAgent } from '../protocols/names.ts';
import { eventsNamed } from '../protocols/pairing/formats/events.ts';
import { earlierRecommendations } from '../protocols/pairing/retros.ts';
import { openEscalations } from '../protocols/pairing/rules/escalations.ts';
import { handoffOf } from '../protocols/pairing/rules/notes.ts';
import { lastReviewOf } from '../protocols/pairing/rules/run.ts';
import type { Session } from '../protocols/pairing/session.ts';
import { excerpt, linesOf, shellWord } from '../platform/words.ts';
import type { Place } from '../files/reading/load.ts';
import { lastReviewerBrief } from './last-reviewer.ts';
import { lensFor } from './lenses.ts';
import { readerMarker } from './reader.ts';
import { independentRules, mailboxRules, pairRules } from './rules.ts';
import { adviceLines, seating, standing } from './situation.ts';
import { leadSteps, numbered } from './workflow.ts';
import { adviceKey, notificationsFor, type Notification } from '../protocols/messages/notifications.ts';
import { isFinished } from '../protocols/pairing/rules/tasks.ts';
import { taskText, whatNext } from '../protocols/pairing/rules/what-next.ts';

function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`## ${title}\n${lines.join('\n')}`] : [];
}

const bullets = (lines: readonly string[]): string[] => lines.map((line) => `- ${line}`);
const quoted = (text: string | null | undefined): string[] =>
  text ? linesOf(text).map((line) => `> ${line}`) : [];

function lessons(root: string | undefined): string[] {
  const recommended = root === undefined ? [] : earlierRecommendations(root).slice(-10);
  return section('Earlier retros recommend', bullets(recommended.map((line) => excerpt(line, 400))));
}

function leadBrief(board: Board, root: string | undefined): string[] {
  const session = board.session?.isClosed ? null : board.session;
  const tasks = (session?.tasks ?? []).slice(-30);
  return [
    ...section('How to lead', numbered(leadSteps(session?.mode ?? null))),
    ...lessons(root),
    ...section('Now', session ? [standing(session, null)] : []),
    ...section(
      'Tasks',
      bullets(
        tasks.map(({ id, title, status }) => `${id} ${title ?? 'untitled'}: ${status ?? 'state unknown'}`),
      ),
    ),
    ...section(
      'Agents',
      bullets(board.agents.map(({ name, role, liveness }) => `${name}: ${role ?? 'no seat'}, ${liveness}`)),
    ),
    ...section('Needs you', bullets(board.needs.slice(0, 15).map(({ text }) => text))),
  ];
}

/** The whole plan in outline, so that nobody worries about work that is already planned, with the task in hand in full. */
function plan(session: Session, name: string): string[] {
  const agent = session.teammate(name);
  const own = session.task(agent?.task ?? null) ?? session.currentTask;
  const lines = session.tasks.flatMap((task) => {
    const { id, title, status, files, meta } = task;
    const inPlan =
      meta?.plan?.id && meta.plan.id !== id && !/^\d+$/.test(meta.plan.id) ? ` [${meta.plan.id}]` : '';
    const line = `- ${id} ${title ?? 'untitled'}${inPlan}`;
    if (task !== own) return isFinished(status) ? `${line} (${status ?? ''})` : line;
    const details = linesOf(
      taskText({ ...task, files: agent?.writeSet.length ? agent.writeSet : files }),
    ).slice(1);
    return [`${line} (NOW: ${seating(task, name)})`, ...details.map((detail) => `  ${detail}`)];
  });
  const { goal } = session;
  return section(`The plan${goal ? `: ${goal.title}` : ''}`, [...quoted(goal?.background), ...lines]);
}

const MAX_TOLD = 12;
const ROOM_FOR_EACH = 4000;

/** What has been said on the task in hand. What comes with code is left to the hook, which can bring that. */
function soFar(session: Session, name: string): Notification[] {
  return notificationsFor(session, name)
    .filter(
      ({ task, isStanding, brings }) => !brings && (isStanding === true || task === session.currentTask?.id),
    )
    .slice(-MAX_TOLD);
}

function pairBrief(session: Session, name: string, told: readonly Notification[], root?: string): string[] {
  const task = session.task(session.teammate(name)?.task ?? null) ?? session.currentTask;
  const lens = root === undefined ? null : lensFor(root, name);
  const checkpoints = session.logEntries.filter(
    (entry) => entry.kind === 'checkpoint' && entry.task === task?.id,
  );
  const escalations = openEscalations(session).map(
    (open) =>
      `${open.by} has escalated ${open.task}, which waits for the lead's decision: ${excerpt(open.text, 400)}`,
  );
  // A fresh agent goes on from the handoff of one that has retired from the task.
  const retired = eventsNamed(session.events, 'retired').filter((event) => event.task === task?.id);
  const handoffs = session.teammates.filter(
    (agent) =>
      sameAgent(agent.name, name) ||
      agent.task === session.teammate(name)?.task ||
      retired.some((event) => sameAgent(event.agent, agent.name)),
  );
  return [
    ...section('Your lens', lens ? [lens.text] : []),
    ...section('How the pair works', pairRules(session, name)),
    ...plan(session, name),
    ...lessons(root),
    ...section('So far', [
      ...checkpoints.slice(-5).map(({ text }) => `Checkpoint: ${excerpt(text, 400)}`),
      ...told.map((each) => notificationText(each, ROOM_FOR_EACH, session.folder)),
      ...adviceLines(session, (id) => told.some(({ key }) => key === adviceKey(id))),
      ...escalations,
    ]),
    ...handoffs.flatMap((agent) =>
      section(`Handoff from ${agent.name}`, quoted(handoffOf(session, agent.name))),
    ),
  ];
}

/**
 * A prompt that starts or resumes an agent from the present state of the files. It changes nothing.
 * Lenses and earlier retros are read from the project at `root`, which a replay does not have. An agent that
 * popcorn starts has `pair` on its PATH.
 */
export function briefFor(board: Board, typed: string, root?: string, { hasPair = false } = {}): string {
  const team = board.session?.isClosed === false ? board.session.team : null;
  if (sameAgent(typed, LEAD)) {
    const title = `# You lead a team of coding agents\n${readerMarker({ team, agent: LEAD })}`;
    return [title, ...leadBrief(board, root)].join('\n\n');
  }
  const name = findAgent(board, typed)?.name ?? typed;
  const { mail, holds } = board;
  const popcorn = root === undefined ? 'popcorn' : popcornCommand(root);
  const session = board.session?.isClosed ? null : board.session;
  const review = session && lastReviewOf(session);
  if (session && name === review?.reviewer) return lastReviewerBrief(session, review);
  const worksAlone =
    !session?.teammate(name) ||
    mail.mailboxes.length > 0 ||
    holds.some(({ source }) => source !== 'write_set');
  const waiting = board.messages.filter(({ to, state }) => sameAgent(to, name) && state === 'queued');
  const told = session ? soFar(session, name) : [];
  const has = [...waiting.map(({ id }) => id), ...told.map(({ key }) => key)].slice(0, 100);
  // The plan says what an assignment would.
  const messages = waiting.filter(({ category, task }) => category !== 'ASSIGN' || task === null);
  return [
    `# You are ${name}\n${readerMarker({ team, agent: name, has })}`,
    ...(session ? pairBrief(session, name, told, root) : []),
    ...section(
      'Messages for you',
      messages.map((message) => messageText(message, ROOM_FOR_EACH, popcorn)),
    ),
    ...(worksAlone
      ? [
          ...section('Sharing the repository', independentRules(popcorn, shellWord(name))),
          ...section('The mailbox', bullets(mailboxRules(popcorn, shellWord(name), mail.mailboxes[0]?.path))),
          ...section(
            'Held now',
            bullets(holds.slice(0, 30).map(({ scope, agent }) => `${scope}, by ${agent}`)),
          ),
          ...section('You owe a reply to', bullets(owedBy(mail, name).map(({ id }) => id))),
        ]
      : []),
    ...(session?.teammate(name) ? section('Now', [whatNext(session, name)]) : []),
    ...(session
      ? [hasPair ? `If your shell finds no \`pair\`, it is: ${popcorn} pair` : pairMeaning(popcorn, name)]
      : []),
  ].join('\n\n');
}

export function loadBrief(place: Place, agent: string, options = { hasPair: true }): string {
  return briefFor(loadBoard(place), agent, place.root, options);
}
