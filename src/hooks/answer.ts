import { existsSync } from 'node:fs';
import { OUTBOXES } from '../protocols/mail/outbox.ts';
import { LEAD } from '../protocols/names.ts';
import { markCompaction } from '../protocols/pairing/operations/hand-ins.ts';
import { activeTeam } from '../protocols/pairing/teams.ts';
import { heartbeat, standingOf, type Standing } from '../protocols/presence/presence.ts';
import { REGISTRY_PATH } from '../protocols/holds/registry.ts';
import { attempt } from '../platform/errors.ts';
import { exists } from '../files/read.ts';
import { findProject, teamFolder } from '../platform/project.ts';
import { Selection } from '../files/reading/kind.ts';
import type { HookCall } from './call.ts';
import { deliveries, rememberFinished } from './delivery.ts';
import { editedFiles, hasFailed, type Client, type HookEvent, type Reply } from './event.ts';
import { identify } from './identity.ts';
import { noteFiring } from './last-fired.ts';

// The modules for edits, the gate and the start are loaded only by the events that need them.

/** Null in a project that uses none of the protocols, where the hook does nothing at all. */
function callFor(client: Client, event: HookEvent, dir: string | undefined): HookCall | null {
  const project = findProject(dir, existsSync(event.cwd) ? event.cwd : process.cwd());
  const { root } = project;
  const active = activeTeam(root);
  const team = active !== null && !exists(root, `${teamFolder(active)}/.closed.json`) ? active : null;
  if (
    team === null &&
    !exists(root, REGISTRY_PATH) &&
    new Selection([OUTBOXES], null).find(root).size === 0
  ) {
    return null;
  }
  const place = { root, team };
  const identity = attempt(() => identify(place, event));
  return {
    client,
    event,
    project,
    place,
    agent: identity?.name ?? null,
    team: team !== null && identity?.isInTeam ? { root, team } : null,
  };
}

function markAlive({ place, agent, event }: HookCall, what: string, standing: Standing = 'working'): void {
  if (agent !== null) heartbeat(place, agent, what, standing);
  // A prompt that names no agent shows under the lead's name, until anything in its session moves on.
  const isInLeadsSession = agent === null || event.agent_id !== '';
  if (agent === null && standing === 'prompting') heartbeat(place, LEAD, what, standing);
  else if (isInLeadsSession && standing !== 'prompting' && standingOf(place.root, LEAD) === 'prompting') {
    heartbeat(place, LEAD, what, 'working');
  }
}

async function withDeliveries(call: HookCall, context: readonly string[] = []): Promise<Reply> {
  return { context: [...context, ...(await deliveries(call, context))] };
}

async function onTool(call: HookCall): Promise<Reply> {
  const { event } = call;
  if (editedFiles(event).length === 0 || hasFailed(event)) return withDeliveries(call);
  const { guardedPaths, beforeEdit, afterEdit } = await import('./edits.ts');
  const paths = guardedPaths(call);
  if (paths.length === 0) return withDeliveries(call);
  const reply =
    event.hook_event_name === 'PreToolUse'
      ? await beforeEdit(call, paths)
      : { context: afterEdit(call, paths) };
  return reply.block === undefined ? withDeliveries(call, reply.context) : reply;
}

async function onPause(call: HookCall, pause: 'complete' | 'stop' | 'idle'): Promise<Reply> {
  const { agent, team, event } = call;
  if (agent === null) return {};
  const reply = team ? await (await import('./gate.ts')).atPause(team, agent, pause) : {};
  const said = reply.block === undefined ? [] : [reply.block];
  const block = [
    ...said,
    ...(pause === 'complete' && said.length === 0 ? [] : await deliveries(call, said, { mayRelay: false })),
  ];
  if (block.length > 0) return { block: block.join('\n\n') };
  if (event.hook_event_name === 'SubagentStop') {
    markAlive(call, 'stop', 'finished');
    rememberFinished(call, agent);
  }
  return reply;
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
  return withDeliveries(call, [(await import('./start.ts')).greeting(call)]);
}

interface Handler {
  /** The sign of life that the event is. */
  readonly sign: string;
  readonly standing?: Standing;
  readonly answer?: (call: HookCall) => Promise<Reply>;
}

const TOOL_CALL: Handler = { sign: 'tool call', answer: onTool };
const PROMPT: Handler = { sign: 'permission prompt', standing: 'prompting' };

const HANDLERS = new Map<string, Handler>([
  ['PreToolUse', TOOL_CALL],
  ['PostToolUse', TOOL_CALL],
  ['PostToolUseFailure', TOOL_CALL],
  ['PermissionRequest', PROMPT],
  ['Notification permission_prompt', PROMPT],
  ['SessionStart', { sign: 'start', answer: onStart }],
  ['SubagentStart', { sign: 'start', answer: onStart }],
  ['UserPromptSubmit', { sign: 'prompt', answer: withDeliveries }],
  ['Stop', { sign: 'stop', answer: (call) => onPause(call, 'stop') }],
  ['SubagentStop', { sign: 'stop', answer: (call) => onPause(call, 'stop') }],
  ['TeammateIdle', { sign: 'pause', answer: (call) => onPause(call, 'idle') }],
  ['TaskCompleted', { sign: 'completion', answer: (call) => onPause(call, 'complete') }],
  ['PreCompact', { sign: 'compaction', answer: (call) => onCompaction(call, 'pending') }],
  ['PostCompact', { sign: 'compaction', answer: (call) => onCompaction(call, 'done') }],
  ['SessionEnd', { sign: 'session end' }],
]);

export async function answerEvent(client: Client, event: HookEvent, dir?: string): Promise<Reply> {
  const name = event.hook_event_name;
  const handler = HANDLERS.get(name === 'Notification' ? `${name} ${event.notification_type}` : name);
  const call = handler && callFor(client, event, dir);
  if (!call) return {};
  // Failing to write these must not switch off the guards.
  attempt(() => noteFiring(call.place.root, client));
  attempt(() => markAlive(call, handler.sign, handler.standing));
  return (await handler.answer?.(call)) ?? {};
}
