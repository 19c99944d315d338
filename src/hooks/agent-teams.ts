import { toolInput } from '../clients/hook-event.ts';
import { valueIn } from '../platform/json-values.ts';
import { KB } from '../platform/limits.ts';
import { readClientSession } from '../protocols/identity/client-sessions.ts';
import { LEAD, sameAgent } from '../protocols/names.ts';
import { claimPlatformTask, completePlatformTask } from '../protocols/pairing/operations/platform-tasks.ts';
import { releaseSeat } from '../protocols/pairing/operations/seats.ts';
import { readSession, type Actor } from '../protocols/pairing/operations/team-write.ts';
import { taskNamedBy } from '../protocols/pairing/rules/platform-list.ts';
import {
  platformClaimRefusal,
  presentSeat,
  type PlatformTask,
} from '../protocols/pairing/rules/platform-tasks.ts';
import type { Session } from '../protocols/pairing/session.ts';
import { boardTaskId } from '../protocols/pairing/task-id.ts';
import { agentTeamLedBy, readAgentTeam, readPlatformTask } from '../protocols/teams/claude-files.ts';
import type { HookCall } from './call.ts';
import { atCompletion } from './gate.ts';
import { isInTeamMode, teamsNameFor } from './identity/membership.ts';
import { teammateName } from './identity/self-naming.ts';
import type { Reply } from './reply.ts';

// In team mode, claims and completions are made with Claude Code's TaskUpdate, and follow the session's rules.

/** The caller, when it is a teammate or the session that leads them. Anyone else's list is its own affair. */
function actorOf({ place, event, agent, team }: HookCall): Actor | null {
  if (place.team === null || !isInTeamMode(place)) return null;
  if (team) return team;
  const led = agent === null && event.agent_id === '' ? agentTeamLedBy(event.session_id) : null;
  const leadsUs = led?.members.some(({ name }) => teamsNameFor(place, name) !== null);
  return leadsUs ? { root: place.root, team: place.team, by: LEAD } : null;
}

function listedTask({ place, event, agent }: HookCall, id: string): ReturnType<typeof readPlatformTask> {
  const agentTeam =
    (agent === null ? null : readClientSession(place.root, agent)?.agentTeam) ??
    agentTeamLedBy(event.session_id)?.name ??
    readAgentTeam(place.root)?.name;
  return agentTeam === undefined ? null : readPlatformTask(agentTeam, id);
}

/** The task, and whose it is: its new owner's, else the caller's, else that of its owner in the list. */
function taskIn(call: HookCall): PlatformTask | null {
  const { event, agent } = call;
  const platformId = toolInput(event, 'taskId');
  const listed = listedTask(call, platformId);
  const owner = teammateName(toolInput(event, 'owner')) ?? agent ?? teammateName(listed?.owner);
  const subject = toolInput(event, 'subject') || (listed?.subject ?? '');
  return owner === null || platformId === '' ? null : { agent: owner, subject, platformId };
}

/** Handing a task to another for later takes no seat. */
function isClaim({ event, agent }: HookCall): boolean {
  const status = toolInput(event, 'status');
  const isOwn = sameAgent(teammateName(toolInput(event, 'owner')), agent);
  return status === 'in_progress' || (status === '' && isOwn);
}

function readTasks(actor: Actor): Session {
  return readSession(actor, { tailBytes: 32 * KB });
}

function beforeUpdate(call: HookCall, actor: Actor): Reply {
  if (toolInput(call.event, 'status') === 'completed') return { block: atCompletion(actor).block };
  const task = isClaim(call) ? taskIn(call) : null;
  const refusal = task && platformClaimRefusal(readTasks(actor), task);
  return refusal === null ? {} : { block: `popcorn refused this claim. ${refusal}` };
}

/** Deleting the list's task gives up the seat on ours. */
async function afterDeletion(actor: Actor, { agent, subject, platformId }: PlatformTask): Promise<void> {
  const session = readTasks(actor);
  const seat = presentSeat(session, agent);
  const deleted = taskNamedBy(subject, session.tasks) ?? boardTaskId(platformId);
  if (seat?.task === deleted) await releaseSeat(actor, seat.task, agent);
}

async function afterUpdate(call: HookCall, actor: Actor): Promise<Reply> {
  const { event } = call;
  const task = valueIn(event.tool_response, 'success') === false ? null : taskIn(call);
  if (task === null) return {};
  const status = toolInput(event, 'status');
  if (status === 'deleted') await afterDeletion(actor, task);
  const write = status === 'completed' ? completePlatformTask : isClaim(call) && claimPlatformTask;
  const said = write ? await write(actor, task) : [];
  return { context: said.map((text) => `popcorn: ${text}`) };
}

export async function onTaskUpdate(call: HookCall): Promise<Reply> {
  const actor = actorOf(call);
  if (actor === null) return {};
  return call.event.hook_event_name === 'PreToolUse' ? beforeUpdate(call, actor) : afterUpdate(call, actor);
}
