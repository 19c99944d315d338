import { HOLD_SECONDS } from '../clients/command-hooks.ts';
import { changedSettings } from '../clients/settings-file.ts';
import { attempt } from '../platform/errors.ts';
import { delay, MINUTE, SECOND } from '../platform/time.ts';
import { hasOpenClient, readClientSession } from '../protocols/identity/client-sessions.ts';
import { eventsNamed } from '../protocols/pairing/formats/events.ts';
import { changeTeam } from '../protocols/pairing/operations/team-write.ts';
import { isPaused } from '../protocols/pairing/paused.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import type { HookCall } from './call.ts';
import type { Reply } from './reply.ts';

// A paused team's tool calls wait here. The client waits for its hook, so the model is asked nothing meanwhile.

const LOOK_EVERY = SECOND / 4;

/** `resume` wakes those who were stopped in this way. */
async function noteStopped(team: Team, agent: string): Promise<void> {
  await changeTeam(team, {}, (write) => {
    const { events } = write.session;
    const since = eventsNamed(events, 'pause').at(-1)?.order ?? 0;
    const isNoted = eventsNamed(events, 'pause_stop').some(
      (event) => event.agent === agent && event.order >= since,
    );
    if (!isNoted) write.event('pause_stop', { agent });
  });
}

/** Null once the team goes on. A call that cannot wait as long is refused, since a client runs it when its hook times out. */
export async function holdToolCall({ client, agent, event }: HookCall, team: Team): Promise<Reply | null> {
  // Entries of an earlier release, or of the user's own, give the hook only seconds.
  const mayWait = attempt(() => changedSettings(team.root, client, true).isChanged) === false;
  const deadline = Date.now() + HOLD_SECONDS * SECOND - MINUTE;
  const { ppid } = process;
  // A hook that outlives its client must not take what is new, which nobody would read.
  const isAwaited = (): boolean => {
    const session = agent === null ? null : readClientSession(team, agent);
    return process.ppid === ppid && (session?.sessionId !== event.session || hasOpenClient(session));
  };
  while (mayWait && isPaused(team) && Date.now() < deadline && isAwaited()) await delay(LOOK_EVERY);
  if (!isPaused(team)) return null;
  if (agent !== null) await noteStopped(team, agent).catch(() => undefined);
  return {
    block: 'The lead has paused the team. Call no tool, and end your turn now. You are told when to go on.',
  };
}
