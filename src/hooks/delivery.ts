import { deliver, type Occasion } from '../actions/delivery.ts';
import { readerOf } from '../briefs/reader.ts';
import { ADAPTERS } from '../clients/adapters.ts';
import { Failure } from '../platform/errors.ts';
import { SECOND } from '../platform/time.ts';
import { hasPairOnPath, popcornCommand } from '../protocols/launcher.ts';
import { adviceKey } from '../protocols/messages/notifications.ts';
import { readUnread, urgencyOf } from '../protocols/messages/unread.ts';
import { changeWaking, countWake, readWaking } from '../protocols/messages/waking.ts';
import { pairMeaning } from '../protocols/messages/wording.ts';
import type { HookCall } from './call.ts';
import type { Reply } from './reply.ts';

/** Writes the hook's answer. It is called before anything is marked as delivered, so a killed hook spends nothing. */
export type Show = (reply: Reply) => void;

/** By now the client may have given up on the hook, and would throw its answer away. */
const TOO_LATE = 8 * SECOND;
const MIN_ROOM = 1200;
/** For the heading, and for what `pair` stands for. */
const FRAME = 300;

const isLate = (): boolean => process.uptime() * SECOND > TOO_LATE;

export function roomAfter({ client }: HookCall, { block = '', context = [] }: Reply): number {
  const room = ADAPTERS[client].hooks.replyRoom - [block, ...context].join('\n\n').length - FRAME;
  return room < MIN_ROOM || isLate() ? 0 : room;
}

/** Our texts say `pair`, which only an agent that popcorn has started can type as it stands. */
export function withPairExplained({ agent, place, event }: HookCall, reply: Reply): Reply {
  const { block, context = [] } = reply;
  const isNamed = /^[^>+\n-].*[:`] ?pair\b/m.test([block, ...context].join('\n'));
  if (agent === null || !isNamed || (event.subagent === '' && hasPairOnPath(place.root))) return reply;
  const meaning = pairMeaning(popcornCommand(place.root), agent);
  return block === undefined
    ? { ...reply, context: [...context, meaning] }
    : { ...reply, block: `${block}\n${meaning}` };
}

async function deliverWith(
  call: HookCall,
  agent: string,
  reply: Reply,
  occasion: Pick<Occasion, 'saysNext' | 'isThorough'>,
  show: (texts: string[]) => void,
): Promise<void> {
  const room = roomAfter(call, reply);
  if (room === 0) return;
  const held = [...(readerOf(call.event.prompt)?.has ?? []), ...(reply.quoted ?? []).map(adviceKey)];
  const has = (key: string): boolean => held.includes(key);
  await deliver({ ...call, agent }, { ...occasion, route: 'hook', room, has }, (texts) => {
    if (isLate()) throw new Failure('the messages took too long to gather, and wait for the next event');
    const isReminder = texts.length === 1 && texts[0]?.startsWith('Next:');
    show([
      isReminder ? 'popcorn: your team may be waiting for you.' : 'popcorn has messages for you:',
      ...texts,
    ]);
  });
}

export async function deliverAsContext(
  call: HookCall,
  agent: string,
  reply: Reply,
  show: Show,
): Promise<void> {
  const { context = [] } = reply;
  // A wake-up that brings nothing else is a reminder.
  const isWoken = call.event.kind === 'prompt' && readWaking(call.place, agent).wokenAt !== null;
  const occasion = { saysNext: isWoken || undefined, isThorough: isWoken };
  await deliverWith(call, agent, reply, occasion, (texts) =>
    show({ ...reply, context: [...context, ...texts] }),
  );
}

/** Holding a stop costs a model request, as a wake does, and so counts as one. It is counted first, so that it cannot loop. */
async function mayHold(call: HookCall, agent: string): Promise<boolean> {
  const { place, event } = call;
  const urgency = urgencyOf(readUnread({ ...call, agent }, { isThorough: true }));
  if (urgency !== 'lead' && urgency !== 'teammate') return false;
  // A wake that could not bring its messages has been counted already.
  if (readWaking(place, agent).wokenAt !== null && !event.wasHeld) return true;
  const wake = countWake(place, agent, urgency === 'lead');
  if ('refusal' in wake) return false;
  await changeWaking(place, agent, () => wake.counts);
  return true;
}

/** Adds to a block what waits for the agent, or holds its stop for what would have woken it. */
export async function deliverAtStop(call: HookCall, agent: string, reply: Reply, show: Show): Promise<void> {
  if (reply.block === undefined && !(await mayHold(call, agent))) return;
  const said = reply.block === undefined ? [] : [reply.block];
  const occasion = { saysNext: said.length === 0, isThorough: true };
  await deliverWith(call, agent, reply, occasion, (texts) =>
    show({ block: [...said, ...texts].join('\n\n') }),
  );
}
