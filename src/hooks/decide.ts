import { EVENT_READERS } from '../clients/events.ts';
import { exists } from '../files/read.ts';
import { messageOf } from '../platform/errors.ts';
import { LIMITS, MB } from '../platform/limits.ts';
import { teamFolder } from '../platform/project.ts';
import { markCompaction } from '../protocols/pairing/operations/hand-ins.ts';
import type { HookCall } from './call.ts';
import type { Reply } from './reply.ts';

// What the protocol says to each event. The modules for edits, the gate and the start are loaded only where needed.

async function onTool(call: HookCall): Promise<Reply> {
  const { client, event } = call;
  const reader = EVENT_READERS[client];
  const files = reader.editedFiles(event);
  if (files.length === 0 || reader.hasFailed(event)) return {};
  if (event.is_cut && call.team && event.hook_event_name === 'PreToolUse') {
    return {
      block: `popcorn cannot check an edit of over ${LIMITS.hookPayloadBytes / MB} MB. Make it in smaller parts.`,
    };
  }
  const { guardedPaths, beforeEdit, afterEdit } = await import('./edits.ts');
  const paths = guardedPaths(call, files);
  if (paths.length === 0) return {};
  return event.hook_event_name === 'PreToolUse'
    ? beforeEdit(call, paths)
    : { context: afterEdit(call, paths) };
}

async function onPause({ agent, team }: HookCall, pause: 'stop' | 'idle'): Promise<Reply> {
  return agent !== null && team ? (await import('./gate.ts')).atPause(team, agent, pause) : {};
}

async function onCompletion({ agent, team }: HookCall): Promise<Reply> {
  if (agent === null || !team) return {};
  const { atCompletion, doubtBlock } = await import('./gate.ts');
  try {
    return atCompletion(team);
  } catch (error) {
    return doubtBlock([messageOf(error)]);
  }
}

async function onCompaction({ team, agent, event }: HookCall, stage: 'pending' | 'done'): Promise<Reply> {
  if (team && agent !== null) await markCompaction(team, agent, stage, event.trigger, event.compact_summary);
  return {};
}

async function onStart(call: HookCall): Promise<Reply> {
  const { team, agent, event } = call;
  // Not every client reports the end of a compaction in any other way.
  const isPending =
    team && exists(team.root, `${teamFolder(team.team)}/.compact-pending-${agent ?? ''}.json`);
  if (event.source === 'compact' && isPending) await onCompaction(call, 'done');
  return { context: [(await import('./start.ts')).greeting(call)] };
}

const DECISIONS = new Map<string, (call: HookCall) => Promise<Reply>>([
  ['PreToolUse', onTool],
  ['PostToolUse', onTool],
  ['SessionStart', onStart],
  ['SubagentStart', onStart],
  ['Stop', (call) => onPause(call, 'stop')],
  ['SubagentStop', (call) => onPause(call, 'stop')],
  ['TeammateIdle', (call) => onPause(call, 'idle')],
  ['TaskCompleted', onCompletion],
  ['PreCompact', (call) => onCompaction(call, 'pending')],
  ['PostCompact', (call) => onCompaction(call, 'done')],
]);

export async function decide(call: HookCall): Promise<Reply> {
  return (await DECISIONS.get(call.event.hook_event_name)?.(call)) ?? {};
}
