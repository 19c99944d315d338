import { wakersFor } from '../../actions/wake.ts';
import { ADAPTERS, type Client } from '../../clients/adapters.ts';
import type { HookEvent } from '../../clients/event.ts';
import { currentState } from '../../clients/status.ts';
import { problemOf } from '../../files/write-failure.ts';
import { Refusal } from '../../platform/errors.ts';
import { delay, parseTime, SECOND } from '../../platform/time.ts';
import {
  readClientSession,
  readBinding,
  type ClientSession,
} from '../../protocols/identity/client-sessions.ts';
import { hasWaiter, readWaking } from '../../protocols/messages/waking.ts';
import { placeOf } from '../call.ts';
import { clientProcess } from '../identity/client-process.ts';
import { Waiter } from './waiter.ts';
import type { Place } from '../../files/reading/load.ts';

/** Codex with no daemon looks at its queue every ten seconds. */
const TURN_BEGINS_WITHIN = 25 * SECOND;
const LOADING_TAKES = 30 * SECOND;
const RETRY_EVERY = 2 * SECOND;
/** Long enough for a hook that was started at the same moment to have done its work. */
const OTHER_HOOK_TAKES = 3 * SECOND;

async function waitWith<Result>(waiter: Waiter, use: () => Promise<Result>): Promise<Result> {
  const leave = (): never => process.exit(0);
  // A client ends its hooks with a signal when it quits, or when their time is up.
  process.once('SIGTERM', () => {
    waiter.end().then(leave, leave);
  });
  await waiter.begin();
  try {
    return await use();
  } finally {
    await waiter.end();
  }
}

/** The hook that runs beside this one binds a new session to its agent. */
async function boundSession(place: Place, { session: id }: HookEvent): Promise<ClientSession | null> {
  const deadline = Date.now() + OTHER_HOOK_TAKES;
  while (Date.now() < deadline) {
    const binding = readBinding(place.root, id);
    if (binding?.agent === null) return null;
    const session = binding && readClientSession(place, binding.agent);
    if (session?.sessionId === id && session.endedAt === null) return session;
    await delay(100);
  }
  return null;
}

/** Waits as a background hook of the client's. True when the client is to be woken. */
export async function waitInHook(client: Client, event: HookEvent, dir?: string): Promise<boolean> {
  const { isHeadless } = clientProcess(client);
  if (isHeadless || event.subagent !== '' || !ADAPTERS[client].wake.runsWaitHook) return false;
  const place = placeOf(event, dir)?.place;
  const session = place === undefined ? null : await boundSession(place, event);
  if (place === undefined || session === null) return false;
  // A client that was started with a prompt is about to take it.
  if (event.kind === 'start') await delay(2 * SECOND);
  if (event.kind === 'start' && hasWaiter(place, session.agent)) return false;
  const waiter = new Waiter(place, session);
  return waitWith(waiter, () => waiter.untilNeeded());
}

/** Null once a turn has begun. `mayRetry` says that the only route is typing, and that nothing was typed. */
async function tryWaking(
  place: Place,
  session: ClientSession,
  waiter: Waiter,
): Promise<{ reason: string; mayRetry: boolean } | null> {
  const failures: string[] = [];
  let mayRetry = false;
  for (const waker of wakersFor(place, session)) {
    try {
      mayRetry = false;
      await waker.send();
      if (await waiter.hasWoken(TURN_BEGINS_WITHIN)) return null;
      failures.push(`${waker.name} started no turn`);
    } catch (error) {
      mayRetry = failures.length === 0 && error instanceof Refusal;
      failures.push(`${waker.name} failed (${problemOf(error)})`);
    }
  }
  const noRoute =
    session.agentTeam === null
      ? 'its client has no route to this conversation, and it is bound to no pane'
      : 'its lead agent must message it, unless you set agentTeams.writeInbox';
  return { reason: failures.join(', and ') || noRoute, mayRetry };
}

/** A pane becomes safe to type into when the human's draft is gone, or a resumed client has drawn its prompt. */
async function wakeFromOutside(place: Place, session: ClientSession, waiter: Waiter): Promise<void> {
  const isLoading = (): boolean =>
    ADAPTERS[session.client].launch.resumeUnprompted !== undefined &&
    Date.now() - (parseTime(session.startedAt) ?? 0) < LOADING_TAKES;
  let reported: string | null = null;
  do {
    const failure = await tryWaking(place, session, waiter);
    if (failure === null) return;
    if (failure.reason !== reported && !(failure.mayRetry && isLoading())) {
      reported = failure.reason;
      await waiter.fail(reported);
    }
    if (!failure.mayRetry) return;
  } while (!(await waiter.hasWoken(RETRY_EVERY)));
}

/** Waits as a detached process, which a hook has started. With `isStandby`, only if the client runs no waiter itself. */
export async function waitDetached(place: Place, agent: string, isStandby: boolean): Promise<void> {
  const session = readClientSession(place, agent);
  if (isStandby) await delay(OTHER_HOOK_TAKES);
  if (
    session === null ||
    (isStandby && (hasWaiter(place, agent) || readWaking(place, agent).wokenAt !== null))
  ) {
    return;
  }
  if (isStandby && currentState(place, agent) !== 'resting') return;
  const waiter = new Waiter(place, session);
  await waitWith(waiter, async () => {
    if (await waiter.untilNeeded()) {
      await wakeFromOutside(place, readClientSession(place, agent) ?? session, waiter);
    }
  });
}
