import { withoutLauncher } from '../protocols/launcher.ts';
import type { Agent } from './agents.ts';

const RESTS: Partial<Record<string, string>> = {
  interrupted: 'interrupted, at its prompt',
  finished: 'stopped',
};

/** What the agent is doing, in a few words and without an age: `npm test`, `at its prompt`. */
export function doingOf({ state, liveness, reason, toolCall, prompt }: Agent): string {
  if (liveness === 'off') return state === 'exited' ? 'exited' : 'off';
  switch (state) {
    case 'working':
      if (toolCall) return withoutLauncher(toolCall.text);
      return liveness === 'active' ? 'thinking' : 'silent in its turn';
    case 'resting':
      return RESTS[reason] ?? 'at its prompt';
    case 'asking':
      return reason === '' ? 'asks you' : `${prompt?.kind === 'command' ? 'asks to run' : 'asks'}: ${reason}`;
    case 'failed':
      return `failed: ${reason}`;
    case 'exited':
      return 'exited';
    case 'not_started':
      return 'not started';
    case null:
      return liveness;
  }
}

/** Heartbeats are named after commands and events, and these names would tell a reader little. */
const HEARTBEAT_TEXTS = new Map([
  ['cursor', 'read the chat'],
  ['cursor-ack', 'read the chat'],
  ['cursor-get', 'looked at the chat'],
  ['state', 'declared its state'],
  ['send', 'sent a message'],
  ['ack', 'acknowledged a message'],
  ['inbox', 'read its inbox'],
  ['mail', 'posted mail'],
  ['reserve', 'took a hold'],
  ['release', 'gave up a hold'],
]);

export function heartbeatText(heartbeat: string): string {
  return HEARTBEAT_TEXTS.get(heartbeat) ?? heartbeat;
}

/** Since when `doingOf` has held. Null when nothing says. */
export function sinceOf({ state, since, toolCall, lastHeartbeat }: Agent): number | null {
  if (state !== 'working') return since;
  return toolCall?.since ?? (Math.max(since ?? 0, lastHeartbeat?.at ?? 0) || null);
}

/** To three figures: `950`, `65.1k`, `1.24M`. */
export function tokenText(tokens: number): string {
  const rounded = Number(tokens.toPrecision(3));
  if (rounded < 1000) return String(rounded);
  return rounded < 1_000_000 ? `${rounded / 1000}k` : `${rounded / 1_000_000}M`;
}
