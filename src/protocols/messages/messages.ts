import * as z from 'zod/mini';
import { memo } from '../../platform/memo.ts';
import { filesOf, type Files, type ReadFile } from '../../files/reading/files.ts';
import { fileKind } from '../../files/reading/kind.ts';
import { recordsFormat, recordsOf, type RecordsDoc } from '../../files/reading/records.ts';
import { parseTime } from '../../platform/time.ts';
import { agentKey, isTeammate, LEAD, sameAgent } from '../names.ts';
import { isAcknowledgement } from './courtesy.ts';
import type { Place } from '../../files/reading/load.ts';
import { AGENTS_PATTERN, agentsFolder, isSeparate } from '../../files/home.ts';

/** The categories that agents send to each other. */
export const PEER_CATEGORIES = ['INFO', 'DECISION', 'HANDOFF', 'BLOCKED'] as const;
export type Category = (typeof PEER_CATEGORIES)[number] | 'NUDGE' | 'ASSIGN' | 'RETRO' | 'SHUTDOWN';

/** The sender of notices that no agent wrote, such as that of a takeover. */
export const POPCORN = 'popcorn';

export type Route = 'hook' | 'session' | 'inbox' | 'tmux' | 'brief';

const recordSchema = z.lazy(() => {
  const stamped = { version: z.literal(1), id: z.string(), at: z.string() };
  return z.discriminatedUnion('type', [
    z.object({
      ...stamped,
      type: z.literal('message'),
      from: z.string(),
      to: z.string(),
      category: z.string(),
      text: z.string(),
      team: z.nullable(z.string()),
      /** The task whose chat has a copy. */
      task: z.nullable(z.string()),
      /** The task that it concerns. */
      about: z.optional(z.nullable(z.string())),
      /** It is being typed into a pane, and no other route should deliver it meanwhile. */
      typing: z.optional(z.boolean()),
      quiet: z.optional(z.boolean()),
      /** The question with which its recipient had ended its turn. */
      question: z.optional(z.object({ at: z.string(), text: z.string() })),
    }),
    z.object({ ...stamped, type: z.literal('delivered'), route: z.string(), chatLine: z.optional(z.int()) }),
    /** Given to the lead agent, which alone can resume a finished subagent. */
    z.object({ ...stamped, type: z.literal('relayed') }),
    z.object({ ...stamped, type: z.literal('not_typed') }),
    z.object({ ...stamped, type: z.literal('acknowledged') }),
    /** The turn in which it was read has ended, with these words. */
    z.object({ ...stamped, type: z.literal('turn_ended'), text: z.string() }),
  ]);
});
export type InboxRecord = z.infer<typeof recordSchema>;

export const INBOXES = fileKind(`${AGENTS_PATTERN}/inbox/*.jsonl`, recordsFormat(recordSchema));

export function inboxFolder(place: Place): string {
  return `${agentsFolder(place)}/inbox`;
}

/** The `team` of a message that is about no team's work. It still has to name a team that has inboxes of its own. */
export function inboxTeam(place: Place): string | null {
  return isSeparate(place) ? place.team : null;
}

export function inboxPath(place: Place, agent: string): string {
  return `${inboxFolder(place)}/${agentKey(agent)}.jsonl`;
}

export interface Words {
  readonly at: number;
  readonly text: string;
}

export interface Message {
  readonly id: string;
  readonly at: number;
  readonly from: string;
  readonly to: string;
  readonly category: string;
  readonly text: string;
  readonly team: string | null;
  readonly task: string | null;
  readonly about: string | null;
  readonly wasTyped: boolean;
  readonly isQuiet: boolean;
  readonly deliveredAt: number | null;
  readonly route: string | null;
  /** How many lines its task's chat had at its delivery. */
  readonly chatLine: number | null;
  readonly isRelayed: boolean;
  readonly acknowledgedAt: number | null;
  /** What the recipient had asked, which this answers. */
  readonly question: Words | null;
  /** How the recipient ended the turn in which it read the lead's nudge. */
  readonly closingWords: Words | null;
}

type Sending = Extract<InboxRecord, { type: 'message' }>;

function messageFrom({
  id,
  at,
  from,
  to,
  category,
  text,
  team,
  task,
  about,
  typing,
  quiet,
  question,
}: Sending): Message {
  return {
    id,
    at: parseTime(at) ?? 0,
    from,
    to,
    category,
    text,
    team,
    task,
    about: about ?? null,
    wasTyped: typing === true,
    isQuiet: quiet === true,
    deliveredAt: null,
    route: null,
    chatLine: null,
    isRelayed: false,
    acknowledgedAt: null,
    question: question ? { at: parseTime(question.at) ?? 0, text: question.text } : null,
    closingWords: null,
  };
}

function withReceipt(message: Message, receipt: Exclude<InboxRecord, Sending>): Message {
  const at = parseTime(receipt.at) ?? 0;
  switch (receipt.type) {
    case 'delivered':
      if (message.deliveredAt !== null) return message;
      return { ...message, deliveredAt: at, route: receipt.route, chatLine: receipt.chatLine ?? null };
    case 'relayed':
      return { ...message, isRelayed: true };
    case 'not_typed':
      return { ...message, wasTyped: false };
    case 'acknowledged':
      return { ...message, acknowledgedAt: message.acknowledgedAt ?? at };
    case 'turn_ended':
      return { ...message, closingWords: message.closingWords ?? { at, text: receipt.text } };
  }
}

/** The messages of one inbox, in the order of their arrival. */
export const messagesIn = memo((doc: RecordsDoc<InboxRecord>): readonly Message[] => {
  const messages = new Map<string, Message>();
  for (const record of recordsOf(doc)) {
    const known = messages.get(record.id);
    if (record.type === 'message') messages.set(record.id, messageFrom(record));
    else if (known) messages.set(record.id, withReceipt(known, record));
  }
  return [...messages.values()];
});

const allMessages = memo((inboxes: readonly ReadFile<RecordsDoc<InboxRecord>>[]) =>
  inboxes.flatMap(({ doc }) => (doc ? messagesIn(doc) : [])).sort((a, b) => a.at - b.at),
);

export function isForTeam({ team }: Message, shown: string | null): boolean {
  return team === null || team === shown;
}

const messagesFor = memo((all: readonly Message[], team: string | null) =>
  all.filter((message) => isForTeam(message, team)),
);

/** Every message, oldest first, but those that belong to another team. It stays the same value until an inbox changes. */
export function messagesOf(files: Files): readonly Message[] {
  return messagesFor(allMessages(filesOf(files, INBOXES)), files.team);
}

export function isQueued({ deliveredAt, acknowledgedAt }: Message): boolean {
  return deliveredAt === null && acknowledgedAt === null;
}

export function isLeadsNudge({ category, from }: Pick<Message, 'category' | 'from'>): boolean {
  return category === 'NUDGE' && sameAgent(from, LEAD);
}

export function awaitsAck({ category, acknowledgedAt }: Message): boolean {
  return (category === 'HANDOFF' || category === 'BLOCKED') && acknowledgedAt === null;
}

/** Whether it is worth a turn of its own. */
export function wakes({ category, from, text, isQuiet }: Message): boolean {
  if (category === 'INFO' || isQuiet) return false;
  return category !== 'DECISION' || !isTeammate(from) || !isAcknowledgement('', text);
}
