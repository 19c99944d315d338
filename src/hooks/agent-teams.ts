import type { TaskUpdate } from '../clients/event.ts';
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
  const led = agent === null && event.subagent === '' ? agentTeamLedBy(event.session) : null;
  const leadsUs = led?.members.some(({ name }) => teamsNameFor(place, name) !== null);
  return leadsUs ? { root: place.root, team: place.team, by: LEAD } : null;
}

function listedTask({ place, event, agent }: HookCall, id: string): ReturnType<typeof readPlatformTask> {
  const agentTeam =
    (agent === null ? null : readClientSession(place, agent)?.agentTeam) ??
    agentTeamLedBy(event.session)?.name ??
    readAgentTeam(place.root)?.name;
  return agentTeam === undefined ? null : readPlatformTask(agentTeam, id);
}

/** The task, and whose it is: its new owner's, else the caller's, else that of its owner in the list. */
function taskIn(call: HookCall, update: TaskUpdate): PlatformTask | null {
  const { agent } = call;
  const platformId = update.id;
  const listed = listedTask(call, platformId);
  const owner = teammateName(update.owner) ?? agent ?? teammateName(listed?.owner);
  const subject = update.subject || (listed?.subject ?? '');
  return owner === null || platformId === '' ? null : { agent: owner, subject, platformId };
}

/** Handing a task to another for later takes no seat. */
function isClaim({ agent }: HookCall, { status, owner }: TaskUpdate): boolean {
  const isOwn = sameAgent(teammateName(owner), agent);
  return status === 'in_progress' || (status === '' && isOwn);
}

function readTasks(actor: Actor): Session {
  return readSession(actor, { tailBytes: 32 * KB });
}

function beforeUpdate(call: HookCall, actor: Actor, update: TaskUpdate): Reply {
  if (update.status === 'completed') return { block: atCompletion(actor).block };
  const task = isClaim(call, update) ? taskIn(call, update) : null;
  const refusal = task && platformClaimRefusal(readTasks(actor), task, Date.now());
  return refusal === null ? {} : { block: `popcorn refused this claim. ${refusal}` };
}

/** Deleting the list's task gives up the seat on ours. */
async function afterDeletion(actor: Actor, { agent, subject, platformId }: PlatformTask): Promise<void> {
  const session = readTasks(actor);
  const seat = presentSeat(session, agent);
  const deleted = taskNamedBy(subject, session.tasks) ?? boardTaskId(platformId);
  if (seat?.task === deleted) await releaseSeat(actor, seat.task, agent);
}

async function afterUpdate(call: HookCall, actor: Actor, update: TaskUpdate): Promise<Reply> {
  const task = call.event.tool?.hasFailed ? null : taskIn(call, update);
  if (task === null) return {};
  const { status } = update;
  if (status === 'deleted') await afterDeletion(actor, task);
  const write = status === 'completed' ? completePlatformTask : isClaim(call, update) && claimPlatformTask;
  const said = write ? await write(actor, task) : [];
  return { context: said.map((text) => `popcorn: ${text}`) };
}

export async function onTaskUpdate(call: HookCall, update: TaskUpdate): Promise<Reply> {
  const actor = actorOf(call);
  if (actor === null) return {};
  return call.event.kind === 'before-tool'
    ? beforeUpdate(call, actor, update)
    : afterUpdate(call, actor, update);
}
