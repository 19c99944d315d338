import { readerOf } from '../briefs/reader.ts';
import { ADAPTERS } from '../clients/adapters.ts';
import { SECOND } from '../platform/time.ts';
import { popcornCommand } from '../protocols/launcher.ts';
import type { Message } from '../protocols/messages/messages.ts';
import { fitting, markDelivered, withInbox } from '../protocols/messages/operations.ts';
import { changeWaking, countWake, readWaking } from '../protocols/messages/waking.ts';
import { messageText, newsTexts } from '../protocols/messages/wording.ts';
import type { HookCall } from './call.ts';
import { readPending, urgencyOf, type Pending } from './pending.ts';
import type { Reply } from './reply.ts';

/** Writes the hook's answer. It is called before anything is marked as delivered, so a killed hook spends nothing. */
export type Show = (reply: Reply) => void;

/** By now the client may have given up on the hook, and would throw its answer away. */
const TOO_LATE = 6 * SECOND;
const MIN_ROOM = 1200;

export function roomAfter({ client }: HookCall, { block = '', context = [] }: Reply): number {
  const room = ADAPTERS[client].hooks.replyRoom - [block, ...context].join('\n\n').length - 300;
  return room < MIN_ROOM || process.uptime() * SECOND > TOO_LATE ? 0 : room;
}

function pendingFor({ place, team }: HookCall, agent: string, { quoted = [] }: Reply): Pending {
  const pending = readPending(place, agent, team !== null);
  return {
    ...pending,
    news: pending.news.filter(({ kind, advice = '' }) => kind !== 'advice' || !quoted.includes(advice)),
  };
}

/** Shows `reply` with what waits for the agent, as far as that fits. Each thing is given once. */
async function deliver(
  call: HookCall,
  agent: string,
  reply: Reply,
  showWith: (texts: string[]) => void,
): Promise<void> {
  await withInbox(call.place, agent, (batch) => {
    const room = roomAfter(call, reply);
    if (room === 0) return;
    const { news, messages: queued, markHeard, moveBookmark } = pendingFor(call, agent, reply);
    const isInBrief = ({ id }: Message): boolean =>
      readerOf(call.event.prompt) !== null && call.event.prompt.includes(id);
    const messages = queued.filter((message) => !isInBrief(message));
    const popcorn = popcornCommand(call.place.root);
    const told = newsTexts(news, messages.length > 0 ? room / 2 : room);
    const roomLeft = room - told.join('\n\n').length;
    const chosen = fitting(messages, roomLeft, popcorn);
    const texts = [...chosen.map((message) => messageText(message, roomLeft, popcorn)), ...told];
    if (texts.length > 0) showWith(['popcorn has messages for you. Please act on them:', ...texts]);
    for (const message of chosen) markDelivered(batch, { ...message, to: agent }, 'hook');
    for (const message of queued.filter(isInBrief)) markDelivered(batch, { ...message, to: agent }, 'brief');
    markHeard?.(batch);
    moveBookmark?.(batch);
  });
}

export async function deliverAsContext(
  call: HookCall,
  agent: string,
  reply: Reply,
  show: Show,
): Promise<void> {
  // Usually nothing is new, and reading that without the lock writes nothing.
  const pending = pendingFor(call, agent, reply);
  if (pending.messages.length === 0 && pending.markHeard === null && pending.moveBookmark === null) return;
  const { context = [] } = reply;
  await deliver(call, agent, reply, (texts) => show({ ...reply, context: [...context, ...texts] }));
}

/** Holding a stop costs a model request, as a wake does, and so counts as one. It is counted first, so that it cannot loop. */
async function mayHold({ place, event }: HookCall, agent: string, pending: Pending): Promise<boolean> {
  const urgency = urgencyOf(pending);
  if (urgency === 'none' || urgency === 'checkpoints') return false;
  // A wake that could not bring its news has been counted already.
  if (readWaking(place, agent).wokenAt !== null && !event.wasHeld) return true;
  const wake = countWake(place, agent, urgency === 'lead');
  if ('refusal' in wake) return false;
  await changeWaking(place, agent, () => wake.counts);
  return true;
}

/** Adds to a block what waits for the agent, or holds its stop for what would have woken it. */
export async function deliverAtStop(call: HookCall, agent: string, reply: Reply, show: Show): Promise<void> {
  if (reply.block === undefined && !(await mayHold(call, agent, pendingFor(call, agent, reply)))) return;
  const said = reply.block === undefined ? [] : [reply.block];
  await deliver(call, agent, reply, (texts) => show({ block: [...said, ...texts].join('\n\n') }));
}
