import { keepMoving } from '../actions/auto.ts';
import type { Client } from '../clients/client.ts';
import { EVENT_READERS } from '../clients/events.ts';
import type { HookEvent } from '../clients/hook-event.ts';
import { WAKE_ROUTES } from '../clients/wake.ts';
import { attempt } from '../platform/errors.ts';
import { pendingRequests, snapshotAfterTool } from '../protocols/code/requests.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import { endSession, readClientSession } from '../protocols/identity/client-sessions.ts';
import { noteTurn } from '../protocols/messages/waking.ts';
import { placeOf, type HookCall } from './call.ts';
import { decide } from './decide.ts';
import { deliverAsContext, deliverAtStop, type Show } from './delivery.ts';
import { identify } from './identity/identify.ts';
import { noteFiring } from './last-fired.ts';
import { Memory } from './memory.ts';
import { observe } from './observe.ts';
import { relay, rememberFinished } from './relay.ts';
import type { Reply } from './reply.ts';

const RESULT_EVENTS = ['PostToolUse', 'PostToolUseFailure'];
/** Not SessionStart: its context waits for a first prompt, which may never come, or name another agent. */
const CONTEXT_EVENTS = ['PreToolUse', ...RESULT_EVENTS, 'UserPromptSubmit', 'SubagentStart'];
const STOP_EVENTS = ['Stop', 'SubagentStop', 'TeammateIdle'];
/** After one of these, a wake has had its chance to bring the news. */
const TURN_EVENTS = ['UserPromptSubmit', 'PreToolUse', ...RESULT_EVENTS, ...STOP_EVENTS];

const started = new Memory('started', {});

/** Claude Code starts a teammate anew for each message, and shows the model only the first start's context. */
function isRepeatedStart({ place, event, agent }: HookCall): boolean {
  if (event.hook_event_name !== 'SubagentStart' || agent === null) return false;
  if (started.read(place.root, event.agent_id) !== null) return true;
  started.write(place.root, event.agent_id, {});
  return false;
}

async function deliver(call: HookCall, reply: Reply, show: Show, isShown: () => boolean): Promise<void> {
  const { client, event, agent } = call;
  if (agent !== null && STOP_EVENTS.includes(event.hook_event_name)) {
    if (reply.dismissal === undefined) await deliverAtStop(call, agent, reply, show);
    return;
  }
  const takesContext =
    CONTEXT_EVENTS.includes(event.hook_event_name) && EVENT_READERS[client].showsContext(event);
  if (!takesContext || reply.block !== undefined || isRepeatedStart(call)) return;
  if (agent !== null) await deliverAsContext(call, agent, reply, show);
  if (event.agent_id === '' && !isShown()) await relay(call, reply, show);
}

/** A client that ends a cleared conversation as if it had quit is still there. If it has quit, its process will tell. */
function withTrueReason(root: string, event: HookEvent, agent: string | null): HookEvent {
  const session =
    event.hook_event_name === 'SessionEnd' && agent !== null ? readClientSession(root, agent) : null;
  const isCleared =
    session && !session.isProcessShared && WAKE_ROUTES[session.client].mayBeCleared(root, session);
  return isCleared ? { ...event, reason: 'clear' } : event;
}

/** A hook runs outside the sandbox, in which the snapshots that a command asked for die with it. */
function snapshotCode({ client, event, project, team: ownTeam }: HookCall, team: Team): void {
  const name = event.hook_event_name;
  const hasRun = RESULT_EVENTS.includes(name);
  if (hasRun && EVENT_READERS[client].isEdit(event)) snapshotAfterTool(team, project.checkout);
  else if (ownTeam && hasRun && event.tool_name === 'Bash') snapshotAfterTool(team, null);
  else if (name === 'Stop' && pendingRequests(team).length > 0) snapshotAfterTool(team, null);
}

async function afterAnswer(call: HookCall, agent: string, { block, dismissal }: Reply): Promise<void> {
  const { event, place } = call;
  const name = event.hook_event_name;
  if (name === 'SessionEnd') {
    const session = readClientSession(place.root, agent);
    if (session?.sessionId === event.session_id) endSession(place.root, session, event.reason);
  }
  if (block !== undefined || dismissal !== undefined || !STOP_EVENTS.includes(name)) return;
  if (name === 'SubagentStop') rememberFinished(call, agent);
  else (await import('./waiter/start.ts')).startWaiter(call, agent);
}

/**
 * Answers one event through `write`, exactly once. The decision comes first and needs no lock, and
 * nothing that fails after it can take it back. Gives the faults that it passed over.
 */
export async function answerEvent(
  client: Client,
  event: HookEvent,
  write: Show,
  dir?: string,
): Promise<unknown[]> {
  const found = placeOf(event, dir);
  if (found === null) return [];
  const { root, team } = found.place;
  const identity = attempt(() => identify({ place: found.place, client, event }));
  const agent = identity?.name ?? null;
  const call = {
    ...found,
    client,
    event: withTrueReason(root, event, agent),
    agent,
    team: team !== null && identity?.isInTeam ? { root, team } : null,
  };

  const faults: unknown[] = [];
  const passOver = (error: unknown): undefined => void faults.push(error);
  const answers: Reply[] = [];
  const show: Show = (reply) => {
    if (answers.length === 0) write(reply);
    answers.push(reply);
  };
  const name = event.hook_event_name;
  const decided = (await decide(call).catch(passOver)) ?? {};
  // A result is never blocked, so it can be noted first, and what that finds goes into this answer.
  const isResult = RESULT_EVENTS.includes(name);
  const request = isResult ? observe(call, { isBlocked: false }) : null;
  const reply = request === null ? decided : { ...decided, context: [...(decided.context ?? []), request] };
  if (call.team && name === 'PostToolUse') await keepMoving(call.team).catch(passOver);
  await deliver(call, reply, show, () => answers.length > 0).catch(passOver);
  show(reply);

  // Before the rest is noted, after which a waiter may count the next wake.
  if (agent !== null && TURN_EVENTS.includes(name)) {
    await noteTurn(root, agent, name === 'UserPromptSubmit').catch(passOver);
  }
  const isBlocked = answers[0]?.block !== undefined;
  attempt(() => noteFiring(root, client));
  if (!isResult) observe(call, { isBlocked });
  if (team !== null) attempt(() => snapshotCode(call, { root, team }));
  if (agent !== null) await afterAnswer(call, agent, answers[0] ?? reply).catch(passOver);
  return faults;
}
