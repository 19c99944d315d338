import { withFile } from '../../files/read.ts';
import { countLines } from '../../files/tail.ts';
import { attempt, Refusal } from '../../platform/errors.ts';
import { teamFolder } from '../../platform/project.ts';
import type { Batch } from '../../files/batch.ts';
import { changeOwnFile, hideOwnFolder } from '../../files/own-folder.ts';
import { loadFiles, type Place } from '../../files/reading/load.ts';
import type { Span } from '../../platform/spans.ts';
import { isoMillis, SECOND } from '../../platform/time.ts';
import { jsonLine } from '../../platform/validate.ts';
import { excerpt, shellWord } from '../../platform/words.ts';
import { checkName } from '../names.ts';
import {
  INBOXES,
  inboxPath,
  isLeadsNudge,
  messagesOf,
  type Category,
  type Message,
  type Route,
  type Words,
} from './messages.ts';
import { checkInboxTakes, readQueue } from './queue.ts';

export interface NewMessage {
  readonly from: string;
  readonly to: string;
  readonly category: Category;
  readonly text: string;
  /** Says whose inbox it is, where several teams have an agent of this name. See `inboxTeam`. */
  readonly team: string | null;
  readonly task?: string | null;
  readonly about?: string | null;
  readonly typing?: boolean;
  /** It asks for nothing yet, and so wakes nobody. */
  readonly isQuiet?: boolean;
  readonly question?: Words | null;
}

type Address = Pick<Message, 'to' | 'team'>;

function record(batch: Batch, { to, team }: Address, type: string, id: string, fields: object = {}): void {
  hideOwnFolder(batch).append(
    inboxPath({ root: batch.root, team }, checkName(to)),
    jsonLine({ version: 1, type, id, at: isoMillis(Date.now()), ...fields }),
  );
}

/** Adds a message to a batch, so that it lands with the change that it announces. Gives its ID. */
export function queueMessage(
  batch: Batch,
  { from, to, category, text, team, task = null, about, typing, isQuiet, question }: NewMessage,
): string {
  checkInboxTakes({ root: batch.root, team }, checkName(to), text);
  const id = `m-${Math.random().toString(36).slice(2, 10).padEnd(8, '0')}`;
  record(batch, { to, team }, 'message', id, {
    from,
    to,
    category,
    text,
    team,
    task,
    ...(about && { about }),
    ...(typing && { typing }),
    ...(isQuiet && { quiet: true }),
    ...(question && { question: { at: isoMillis(question.at), text: question.text } }),
  });
  return id;
}

function chatLength(root: string, { team, task }: Pick<Message, 'team' | 'task'>): number | undefined {
  if (team === null || task === null) return undefined;
  const chat = `${teamFolder(team)}/tasks/${task}/back-forth.md`;
  return attempt(() => withFile(root, chat, ({ fd, stats }) => countLines(fd, 0, stats.size))) ?? undefined;
}

export function markDelivered(
  batch: Batch,
  message: Pick<Message, 'id' | 'to' | 'team' | 'task'>,
  route: Route,
): void {
  record(batch, message, 'delivered', message.id, { route, chatLine: chatLength(batch.root, message) });
}

export function readInbox(place: Place, agent: string): readonly Message[] {
  return messagesOf(loadFiles(place, [INBOXES], { paths: [inboxPath(place, agent)] }));
}

/** Keeps the words that end a turn with each nudge that was read in it, so that answering takes no command. */
export function keepClosingWords(batch: Batch, place: Place, agent: string, turn: Span, text: string): void {
  for (const message of readInbox(place, agent).filter(isLeadsNudge)) {
    const { id, deliveredAt, closingWords } = message;
    const wasRead = deliveredAt !== null && deliveredAt >= turn.start && deliveredAt < turn.end;
    if (wasRead && closingWords === null) {
      record(batch, { to: agent, team: place.team }, 'turn_ended', id, { at: isoMillis(turn.end), text });
    }
  }
}

/** After this long, a message that was to be typed and is still queued is left to the other routes. */
const TYPING_TAKES = 10 * SECOND;

/** The queued messages that no other route is busy with. */
export function deliverable(messages: readonly Message[]): Message[] {
  return messages.filter(({ wasTyped, at }) => !(wasTyped && Date.now() - at < TYPING_TAKES));
}

/** Decides what an agent is given, so that of several callers at once only one gives each thing. */
export function withInbox<Result>(
  place: Place,
  agent: string,
  change: (batch: Batch) => Result,
): Promise<Result> {
  return changeOwnFile(place.root, inboxPath(place, agent), change);
}

/** Gives the agent's queued messages, now delivered. `show` comes first, so that a killed process spends none. */
export async function takeQueued(
  place: Place,
  agent: string,
  route: Route,
  show?: (messages: readonly Message[]) => void,
): Promise<Message[]> {
  // The usual inbox has nothing new, and reading it without the lock writes nothing.
  if (deliverable(readQueue(place, agent)).length === 0) return [];
  return withInbox(place, agent, (batch) => {
    const messages = deliverable(readQueue(place, agent));
    show?.(messages);
    for (const message of messages) markDelivered(batch, { ...message, to: agent }, route);
    return messages;
  });
}

/** Notes that a finished subagent's lead agent has the message. It stays queued until the agent itself gets it. */
export function markRelayed(batch: Batch, address: Address, id: string): void {
  record(batch, address, 'relayed', id);
}

/** Leaves a message that could not be typed to the other routes at once. */
export function markNotTyped(batch: Batch, address: Address, id: string): void {
  record(batch, address, 'not_typed', id);
}

export async function acknowledge(place: Place, agent: string, id: string): Promise<void> {
  if (!readInbox(place, agent).some((message) => message.id === id)) {
    throw new Refusal(
      `${agent} has no message ${excerpt(id, 40)}. Only its recipient can acknowledge one; see popcorn agent inbox --as ${shellWord(agent)}`,
    );
  }
  await withInbox(place, agent, (batch) => {
    const isOpen = readInbox(place, agent).some(
      (message) => message.id === id && message.acknowledgedAt === null,
    );
    if (isOpen) record(batch, { to: agent, team: place.team }, 'acknowledged', id);
  });
}
