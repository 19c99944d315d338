import { EVENT_READERS } from '../clients/events.ts';
import { toolInput } from '../clients/hook-event.ts';
import { exists } from '../files/read.ts';
import { LIMITS, MB } from '../platform/limits.ts';
import { teamFolder } from '../platform/project.ts';
import type { HookCall } from './call.ts';
import { isInTeamMode } from './identity/membership.ts';
import type { Reply } from './reply.ts';

// What the protocol says to each event. The modules for edits, the gate and the start are loaded only where needed.

async function onEdit(call: HookCall, files: readonly string[]): Promise<Reply> {
  const paths = (await import('./edited-paths.ts')).guardedPaths(call, files);
  if (paths.length === 0) return {};
  const { beforeEdit, afterEdit } = await import('./edits.ts');
  return call.event.hook_event_name === 'PreToolUse'
    ? beforeEdit(call, paths)
    : { context: afterEdit(call, paths) };
}

async function onRead(call: HookCall): Promise<Reply> {
  const paths = (await import('./edited-paths.ts')).guardedPaths(call, [toolInput(call.event, 'file_path')]);
  return (await import('./edits.ts')).beforeRead(call, paths);
}

async function onTool(call: HookCall): Promise<Reply> {
  const { client, event, team, place } = call;
  const reader = EVENT_READERS[client];
  const isBefore = event.hook_event_name === 'PreToolUse';
  if (event.tool_name === 'TaskUpdate') return (await import('./agent-teams.ts')).onTaskUpdate(call);
  if (event.tool_name === 'Read' && isBefore && team && isInTeamMode(place)) return onRead(call);
  if (!reader.isEdit(event) || reader.hasFailed(event)) return {};
  if (event.is_cut && team && isBefore) {
    return {
      block: `popcorn cannot check an edit of over ${LIMITS.hookPayloadBytes / MB} MB. Make it in smaller parts.`,
    };
  }
  return onEdit(call, reader.editedFiles(event));
}

async function onStop({ agent, team, event }: HookCall): Promise<Reply> {
  return agent !== null && team
    ? (await import('./gate.ts')).atStop(team, agent, event.stop_hook_active === true)
    : {};
}

async function onIdle({ agent, team }: HookCall): Promise<Reply> {
  return agent !== null && team ? (await import('./gate.ts')).atIdle(team, agent) : {};
}

async function onCompletion({ team }: HookCall): Promise<Reply> {
  return team ? (await import('./gate.ts')).atCompletion(team) : {};
}

async function onCompaction({ team, agent, event }: HookCall, stage: 'pending' | 'done'): Promise<Reply> {
  if (!team || agent === null) return {};
  const { markCompaction } = await import('../protocols/pairing/operations/notes.ts');
  await markCompaction(team, agent, stage, event.trigger, event.compact_summary);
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
  ['Stop', onStop],
  ['SubagentStop', onStop],
  ['TeammateIdle', onIdle],
  ['TaskCompleted', onCompletion],
  ['PreCompact', (call) => onCompaction(call, 'pending')],
  ['PostCompact', (call) => onCompaction(call, 'done')],
]);

export async function decide(call: HookCall): Promise<Reply> {
  return (await DECISIONS.get(call.event.hook_event_name)?.(call)) ?? {};
}
