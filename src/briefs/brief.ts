import { findAgent, loadBoard, type Board } from '../board/board.ts';
import { popcornCommand } from '../protocols/launcher.ts';
import { owedBy } from '../protocols/mail/rules.ts';
import { messageText } from '../protocols/messages/wording.ts';
import { LEAD, sameAgent } from '../protocols/names.ts';
import { eventsNamed } from '../protocols/pairing/formats/events.ts';
import { earlierRecommendations } from '../protocols/pairing/retros.ts';
import { openEscalations } from '../protocols/pairing/rules/escalations.ts';
import { handoffOf } from '../protocols/pairing/rules/notes.ts';
import type { Session } from '../protocols/pairing/session.ts';
import { excerpt, linesOf, shellWord } from '../platform/words.ts';
import type { Place } from '../files/reading/load.ts';
import { lensFor } from './lenses.ts';
import { readerMarker } from './reader.ts';
import { independentRules, mailboxRules, seatRules } from './rules.ts';
import { situation } from './situation.ts';
import { leadSteps, numbered } from './workflow.ts';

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
    ...section('Now', bullets(session ? situation(session, null) : [])),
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

function pairBrief(board: Board, session: Session, name: string, root: string | undefined): string[] {
  const task = session.task(session.teammate(name)?.task ?? null);
  const lens = root === undefined ? null : lensFor(root, name);
  const checkpoints = session.logEntries.filter(({ kind }) => kind === 'checkpoint').slice(-5);
  const escalations = openEscalations(session).map(
    (open) =>
      `${open.by} has escalated ${open.task}, which waits for the lead's decision: ${excerpt(open.text, 400)}`,
  );
  // A fresh agent goes on from the handoff of one that has retired from the task.
  const retired = eventsNamed(session.events, 'retired').filter(
    (event) => event.task === (task ?? session.currentTask)?.id,
  );
  const handoffs = session.teammates.filter(
    (agent) =>
      sameAgent(agent.name, name) ||
      agent.task === session.teammate(name)?.task ||
      retired.some((event) => sameAgent(event.agent, agent.name)),
  );
  return [
    ...section('Your lens', lens ? [lens.text] : []),
    ...section('Now', bullets(situation(session, name))),
    ...section('Paused', bullets(escalations)),
    ...section('About the goal', quoted(session.goal?.background)),
    ...section(`About ${task?.id ?? ''}`, quoted(task?.description)),
    ...section('Due from you', bullets(findAgent(board, name)?.due.map(({ request }) => request) ?? [])),
    ...section('How the pair works', bullets(seatRules(session, name))),
    ...lessons(root),
    ...section('Latest checkpoints', bullets(checkpoints.map(({ text }) => excerpt(text, 400)))),
    ...handoffs.flatMap((agent) =>
      section(`Handoff from ${agent.name}`, quoted(handoffOf(session, agent.name))),
    ),
  ];
}

/**
 * A prompt that starts or resumes an agent from the present state of the files. It changes nothing.
 * Lenses and earlier retros are read from the project at `root`, which a replay does not have.
 */
export function briefFor(board: Board, typed: string, root?: string): string {
  const team = board.session?.isClosed === false ? board.session.team : null;
  if (sameAgent(typed, LEAD)) {
    const title = `# You lead a team of coding agents\n${readerMarker({ team, agent: LEAD })}`;
    return [title, ...leadBrief(board, root)].join('\n\n');
  }
  const name = findAgent(board, typed)?.name ?? typed;
  const { mail, holds } = board;
  const popcorn = root === undefined ? 'popcorn' : popcornCommand(root);
  const session = board.session?.isClosed ? null : board.session;
  const worksAlone =
    !session?.teammate(name) ||
    mail.mailboxes.length > 0 ||
    holds.some(({ source }) => source !== 'write_set');
  const waiting = board.messages.filter(({ to, state }) => sameAgent(to, name) && state === 'queued');
  return [
    `# You are ${name}\n${readerMarker({ team, agent: name })}`,
    ...(session ? pairBrief(board, session, name, root) : []),
    ...section(
      'Messages for you',
      waiting.map((message) => messageText(message, 2000)),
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
  ].join('\n\n');
}

export function loadBrief(place: Place, agent: string): string {
  return briefFor(loadBoard(place), agent, place.root);
}
