import { execa } from 'execa';
import { ADAPTERS } from '../clients/adapters.ts';
import { loadConfig } from '../platform/config.ts';
import { Failure } from '../platform/errors.ts';
import { SECOND } from '../platform/time.ts';
import { excerpt } from '../platform/words.ts';
import type { ClientSession } from '../protocols/identity/client-sessions.ts';
import { POPCORN } from '../protocols/messages/messages.ts';
import { WAKE_LINE } from '../protocols/messages/waking.ts';
import { agentKey } from '../protocols/names.ts';
import { readBindings } from '../protocols/presence/panes.ts';
import { writeToTeamInbox } from '../protocols/teams/inbox.ts';
import { typeLine } from './typing.ts';
import type { Place } from '../files/reading/load.ts';

/** One way to start an agent's turn. That it returns does not prove that the turn began. */
export interface Waker {
  readonly name: string;
  send(): Promise<void>;
}

async function run([program = '', ...args]: readonly string[], cwd: string): Promise<void> {
  const result = await execa(program, args, { cwd, stdin: 'ignore', timeout: 20 * SECOND, reject: false });
  if (result.code === 'ENOENT') throw new Failure(`${program} is not on its PATH`);
  if (result.failed) throw new Failure(excerpt(result.stderr || (result.shortMessage ?? ''), 200));
}

/** The ways to wake an agent from outside, quickest first. A client may look at its own queue only every ten seconds. */
export function wakersFor(place: Place, session: ClientSession): Waker[] {
  const { root } = place;
  const { agent, client, agentTeam } = session;
  const wakers: Waker[] = [];
  const route = ADAPTERS[client].wake;
  const binding = session.subagentId === null ? readBindings(place)[agentKey(agent)] : undefined;
  if (binding) wakers.push({ name: 'typing', send: () => typeLine(binding, WAKE_LINE) });
  // A cleared conversation would work on out of sight, while typing reaches whichever is on show.
  const isOutOfSight = session.endedAt !== null || (binding && route.mayBeCleared?.(root, session));
  const command = isOutOfSight ? null : route.command?.(session, WAKE_LINE);
  if (command) wakers.push({ name: command.slice(0, 2).join(' '), send: () => run(command, root) });
  if (agentTeam !== null && loadConfig().agentTeams.writeInbox) {
    const message = { id: `wake-${Date.now()}`, from: POPCORN, text: WAKE_LINE };
    wakers.push({ name: 'its Agent Teams inbox', send: () => writeToTeamInbox(agentTeam, agent, message) });
  }
  return wakers;
}
