import * as z from 'zod/mini';
import { messageText, takeForRelay, takeQueued } from '../protocols/messages/operations.ts';
import { standingOf } from '../protocols/presence/presence.ts';
import { unique } from '../platform/lists.ts';
import { shellWord } from '../platform/words.ts';
import type { HookCall } from './call.ts';
import { REPLY_ROOM } from './event.ts';
import { Memory } from './memory.ts';

/** The subagents that each main session has seen stop. Only that session can resume them. */
const finished = new Memory('finished', { agents: z.array(z.string()) });

export function rememberFinished({ place, event }: HookCall, agent: string): void {
  const known = finished.read(place.root, event.session_id)?.agents ?? [];
  if (!known.includes(agent)) {
    finished.write(place.root, event.session_id, { agents: unique([...known, agent]) });
  }
}

async function relays({ place, event }: HookCall, room: number): Promise<string[]> {
  const agents = event.agent_id === '' ? (finished.read(place.root, event.session_id)?.agents ?? []) : [];
  for (const agent of agents.filter((name) => standingOf(place.root, name) === 'finished')) {
    const messages = await takeForRelay(place, agent, room);
    if (messages.length === 0) continue;
    const request = `popcorn: your subagent ${agent} has stopped, and messages are waiting for it. Please resume it, or start it again with the output of: popcorn brief ${shellWord(agent)}`;
    return [request, ...messages.map((message) => messageText(message, room))];
  }
  return [];
}

/** The agent's queued messages, or those that it should pass on, as far as they fit after `said`. Each is given once. */
export async function deliveries(
  call: HookCall,
  said: readonly string[],
  { mayRelay = true } = {},
): Promise<string[]> {
  const room = REPLY_ROOM - said.join('\n\n').length - 600;
  if (room < 1000) return [];
  const own = call.agent === null ? [] : await takeQueued(call.place, call.agent, 'hook', room);
  if (own.length > 0) {
    return [
      'popcorn has messages for you. Please act on them:',
      ...own.map((message) => messageText(message, room)),
    ];
  }
  return mayRelay ? relays(call, room) : [];
}
