import { wakersFor } from '../../actions/wake.ts';
import { ADAPTERS, type Client } from '../../clients/adapters.ts';
import type { HookEvent } from '../../clients/event.ts';
import { currentState } from '../../clients/status.ts';
import { problemOf } from '../../files/write-failure.ts';
import { delay, SECOND } from '../../platform/time.ts';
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

async function wakeFromOutside(place: Place, session: ClientSession, waiter: Waiter): Promise<void> {
  const failures: string[] = [];
  for (const waker of wakersFor(place, session)) {
    const failure = await waker.send().then(() => null, problemOf);
    if (failure === null && (await waiter.hasWoken(TURN_BEGINS_WITHIN))) return;
    failures.push(failure === null ? `${waker.name} started no turn` : `${waker.name} failed (${failure})`);
  }
  const noRoute =
    session.agentTeam === null
      ? 'its client has no route to this conversation, and it is bound to no pane'
      : 'its lead agent must message it, unless you set agentTeams.writeInbox';
  await waiter.fail(failures.join(', and ') || noRoute);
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
