import { keepMoving } from '../actions/auto.ts';
import { ADAPTERS, type Client } from '../clients/adapters.ts';
import type { EventKind, HookEvent } from '../clients/event.ts';
import { attempt } from '../platform/errors.ts';
import { pendingRequests, snapshotAfterTool } from '../protocols/code/requests.ts';
import { isPaused } from '../protocols/pairing/paused.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import { endSession, readClientSession } from '../protocols/identity/client-sessions.ts';
import { noteTurn } from '../protocols/messages/waking.ts';
import { placeOf, type HookCall } from './call.ts';
import { decide } from './decide.ts';
import { deliverAsContext, deliverAtStop, withPairExplained, type Show } from './delivery.ts';
import { identify } from './identity/identify.ts';
import { noteFiring } from './last-fired.ts';
import { Memory } from './memory.ts';
import { observe } from './observe.ts';
import { relay, rememberFinished } from './relay.ts';
import type { Reply } from './reply.ts';
import type { Place } from '../files/reading/load.ts';

/** Not a session's start: its context waits for a first prompt, which may never come, or name another agent. */
const CONTEXT_EVENTS: EventKind[] = ['before-tool', 'after-tool', 'prompt', 'subagent-start'];
const STOP_EVENTS: EventKind[] = ['stop', 'subagent-stop', 'teammate-idle'];
/** After one of these, a wake has had its chance to bring the news. */
const TURN_EVENTS: EventKind[] = ['prompt', 'before-tool', 'after-tool', ...STOP_EVENTS];

const started = new Memory('started', {});

/** Claude Code starts a teammate anew for each message, and shows the model only the first start's context. */
function isRepeatedStart({ place, event, agent }: HookCall): boolean {
  if (event.kind !== 'subagent-start' || agent === null) return false;
  if (started.read(place, event.subagent) !== null) return true;
  started.write(place, event.subagent, {});
  return false;
}

async function deliver(call: HookCall, reply: Reply, show: Show, isShown: () => boolean): Promise<void> {
  const { event, agent } = call;
  if (agent !== null && STOP_EVENTS.includes(event.kind)) {
    if (reply.dismissal === undefined) await deliverAtStop(call, agent, reply, show);
    return;
  }
  const takesContext = CONTEXT_EVENTS.includes(event.kind) && event.showsContext;
  if (!takesContext || reply.block !== undefined || isRepeatedStart(call)) return;
  if (agent !== null) await deliverAsContext(call, agent, reply, show);
  if (event.subagent === '' && !isShown()) await relay(call, reply, show);
}

/** A client that ends a cleared conversation as if it had quit is still there. If it has quit, its process will tell. */
function withTrueReason(place: Place, event: HookEvent, agent: string | null): HookEvent {
  const session = event.kind === 'end' && agent !== null ? readClientSession(place, agent) : null;
  const isCleared =
    session && !session.isProcessShared && ADAPTERS[session.client].wake.mayBeCleared?.(place.root, session);
  return isCleared ? { ...event, cause: 'clear' } : event;
}

/** A hook runs outside the sandbox, in which the snapshots that a command asked for die with it. */
function snapshotCode({ event, project, team: ownTeam }: HookCall, team: Team): void {
  const ran = event.kind === 'after-tool' ? event.tool?.kind : undefined;
  if (ran === 'edit') snapshotAfterTool(team, project.checkout);
  else if (ownTeam && ran === 'command') snapshotAfterTool(team, null);
  else if (event.kind === 'stop' && pendingRequests(team).length > 0) snapshotAfterTool(team, null);
}

async function afterAnswer(call: HookCall, agent: string, { block, dismissal }: Reply): Promise<void> {
  const { event, place } = call;
  if (event.kind === 'end') {
    const session = readClientSession(place, agent);
    if (session?.sessionId === event.session) endSession(place, session, event.cause);
  }
  // A client that was resumed may have been given no prompt.
  const isResumed = event.kind === 'start' && event.cause === 'resume' && event.prompt === '';
  const rests = isResumed || STOP_EVENTS.includes(event.kind);
  if (block !== undefined || dismissal !== undefined || !rests) return;
  if (event.kind === 'subagent-stop') rememberFinished(call, agent);
  else (await import('./waiter/start.ts')).startWaiter(call, agent);
}

/**
 * Answers one event through `write`, exactly once. The decision comes first and needs no lock, and
 * nothing that fails after it can take it back. Gives the faults that it passed over.
 */
export async function answerEvent(
  client: Client,
  sent: HookEvent,
  write: Show,
  dir?: string,
): Promise<unknown[]> {
  const found = placeOf(sent, dir);
  if (found === null) return [];
  const mayAsk = sent.kind === 'prompt' && ADAPTERS[client].hooks.mayAskForTrust?.(sent.cwd);
  const dialog = mayAsk ? (await import('./before-trust.ts')).asTrustDialog(sent) : null;
  const event = dialog ?? sent;
  const { root, team } = found.place;
  const identity = attempt(() => identify({ place: found.place, client, event }));
  const agent = identity?.name ?? null;
  const call = {
    ...found,
    client,
    event: withTrueReason(found.place, event, agent),
    agent,
    team: team !== null && identity?.isInTeam ? { root, team } : null,
  };

  const faults: unknown[] = [];
  const passOver = (error: unknown): undefined => void faults.push(error);
  const answers: Reply[] = [];
  const show: Show = (reply) => {
    if (answers.length === 0) write(withPairExplained(call, reply));
    answers.push(reply);
  };
  const paused = call.team && isPaused(call.team) ? call.team : null;
  const isHeld = paused !== null && event.kind === 'before-tool';
  const untrusted: Reply | null = dialog && { block: 'popcorn waits until you trust the folder.' };
  const refusal = isHeld ? await (await import('./hold.ts')).holdToolCall(call, paused) : untrusted;
  // While the team is paused a turn may end, whatever is due, and what is new waits.
  const mayRest = paused !== null && STOP_EVENTS.includes(event.kind);
  const decided = refusal ?? (mayRest ? {} : await decide(call).catch(passOver)) ?? {};
  // A result is never blocked, so it can be noted first, and what that finds goes into this answer.
  const isResult = event.kind === 'after-tool';
  const request = isResult ? observe(call, { isBlocked: false }) : null;
  const reply = request === null ? decided : { ...decided, context: [...(decided.context ?? []), request] };
  if (call.team && isResult) await keepMoving(call.team).catch(passOver);
  if (!mayRest) await deliver(call, reply, show, () => answers.length > 0).catch(passOver);
  show(reply);

  // Before the rest is noted, after which a waiter may count the next wake.
  if (agent !== null && TURN_EVENTS.includes(event.kind)) {
    await noteTurn(found.place, agent, event.kind === 'prompt').catch(passOver);
  }
  const isBlocked = answers[0]?.block !== undefined;
  attempt(() => noteFiring(root, client));
  if (!isResult) observe(call, { isBlocked });
  if (team !== null) attempt(() => snapshotCode(call, { root, team }));
  if (agent !== null) await afterAnswer(call, agent, answers[0] ?? reply).catch(passOver);
  return faults;
}
