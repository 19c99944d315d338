import { Refusal } from '../../platform/errors.ts';
import type { Batch } from '../../files/batch.ts';
import { changeOwnFile, hideOwnFolder } from '../../files/own-folder.ts';
import { loadFiles, type Place } from '../../files/reading/load.ts';
import { isoMillis, SECOND } from '../../platform/time.ts';
import { jsonLine } from '../../platform/validate.ts';
import { excerpt, shellWord } from '../../platform/words.ts';
import { checkName } from '../names.ts';
import {
  awaitsAck,
  INBOXES,
  inboxPath,
  isQueued,
  messagesOf,
  POPCORN,
  type Category,
  type Message,
  type Route,
} from './messages.ts';

export interface NewMessage {
  readonly from: string;
  readonly to: string;
  readonly category: Category;
  readonly text: string;
  readonly team?: string | null;
  readonly task?: string | null;
  readonly typing?: boolean;
}

function record(batch: Batch, agent: string, type: string, id: string, fields: object = {}): void {
  hideOwnFolder(batch).append(
    inboxPath(checkName(agent)),
    jsonLine({ version: 1, type, id, at: isoMillis(Date.now()), ...fields }),
  );
}

/** Adds a message to a batch, so that it lands with the change that it announces. Gives its ID. */
export function queueMessage(
  batch: Batch,
  { from, to, category, text, team = null, task = null, typing }: NewMessage,
): string {
  const id = `m-${Math.random().toString(36).slice(2, 10).padEnd(8, '0')}`;
  record(batch, to, 'message', id, { from, to, category, text, team, task, ...(typing && { typing }) });
  return id;
}

export function markDelivered(batch: Batch, agent: string, id: string, route: Route): void {
  record(batch, agent, 'delivered', id, { route });
}

export function readInbox(place: Place, agent: string): Message[] {
  return messagesOf(loadFiles(place, [INBOXES], { paths: [inboxPath(agent)] }));
}

/** Marks the messages that `choose` picks and gives them, so that of several callers at once only one gets each. */
async function take(
  place: Place,
  agent: string,
  choose: (inbox: Message[]) => Message[],
  mark: (batch: Batch, id: string) => void,
): Promise<Message[]> {
  // The usual inbox has nothing new, and a look without the lock writes nothing.
  if (choose(readInbox(place, agent)).length === 0) return [];
  return changeOwnFile(place.root, inboxPath(agent), (batch) => {
    const chosen = choose(readInbox(place, agent));
    for (const { id } of chosen) mark(batch, id);
    return chosen;
  });
}

/** After this long, a message that was to be typed and is still queued is left to the other routes. */
const TYPING_TAKES = 5 * SECOND;

function isDeliverable(message: Message): boolean {
  return isQueued(message) && !(message.wasTyped && Date.now() - message.at < TYPING_TAKES);
}

/** As many of the first messages as fit in `room` characters, and at least one. */
function fitting(messages: Message[], room: number): Message[] {
  let used = 0;
  return messages.filter(
    (message, index) => (used += messageText(message, room).length) <= room || index === 0,
  );
}

/** The agent's queued messages, now marked as delivered. Those that do not fit in `room` characters wait for the next time. */
export function takeQueued(place: Place, agent: string, route: Route, room = Infinity): Promise<Message[]> {
  return take(
    place,
    agent,
    (inbox) => fitting(inbox.filter(isDeliverable), room),
    (batch, id) => markDelivered(batch, agent, id, route),
  );
}

/** A finished subagent's queued messages, for its lead agent to pass on. They stay queued until the agent itself gets them. */
export function takeForRelay(place: Place, agent: string, room: number): Promise<Message[]> {
  const waiting = (inbox: Message[]): Message[] =>
    fitting(
      inbox.filter((message) => isDeliverable(message) && !message.isRelayed),
      room,
    );
  return take(place, agent, waiting, (batch, id) => record(batch, agent, 'relayed', id));
}

export async function acknowledge(place: Place, agent: string, id: string): Promise<void> {
  if (!readInbox(place, agent).some((message) => message.id === id)) {
    throw new Refusal(
      `${agent} has no message ${excerpt(id, 40)}. Only its recipient can acknowledge one; see popcorn agent inbox --as ${shellWord(agent)}`,
    );
  }
  const open = (inbox: Message[]): Message[] =>
    inbox.filter((message) => message.id === id && message.acknowledgedAt === null);
  await take(place, agent, open, (batch) => record(batch, agent, 'acknowledged', id));
}

/** A message as its recipient reads it. Its text is quoted, so that it cannot pass for another message. */
export function messageText(message: Message, room = Infinity): string {
  const { id, from, to, category, text } = message;
  const as = `--as ${shellWord(to)}`;
  const quoted = `> ${text.trim().replace(/\r\n?|\n/g, '\n> ')}`;
  const shown =
    quoted.length > room - 400
      ? `${quoted.slice(0, Math.max(0, room - 400))}…\nRead the rest with: popcorn agent inbox --all ${as}`
      : quoted;
  const reply =
    from === POPCORN
      ? ''
      : `\n${awaitsAck(message) ? 'You must acknowledge this' : 'Reply, or acknowledge it'}: popcorn agent ack ${id} ${as}`;
  return `${category} for ${to} from ${from} (${id}):\n${shown}${reply}`;
}
