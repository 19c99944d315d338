import type { Agent } from '../../board/agents.ts';
import type { Board } from '../../board/board.ts';
import { whoseTurn } from '../../board/whose-turn.ts';
import { ADAPTERS, type Client } from '../../clients/adapters.ts';
import type { Folders } from '../../clients/sandbox.ts';
import { groupBy, unique } from '../../platform/lists.ts';
import { MINUTE, SECOND } from '../../platform/time.ts';
import { listed, shellWord } from '../../platform/words.ts';
import { LEAD } from '../../protocols/names.ts';
import { reviewOf } from '../../protocols/pairing/rules/review.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { probeOf } from '../../protocols/presence/probes.ts';
import type { LineupAgent } from '../team/lineup.ts';
import { endOfScreen } from './clients.ts';

// When a run cannot go on without a person.

const FIRST_EVENT_WITHIN = 2 * MINUTE;
/** Long enough for the slower client to come to its dialog too, so that one message names both. */
const DIALOGS_SHOW_WITHIN = 20 * SECOND;

const DIALOG_STAYS = 3 * SECOND;

function trustStep(root: string, agents: readonly { client: Client }[]): string {
  const step = [`cd ${shellWord(root)}`, ...unique(agents.map(({ client }) => client))].join(' && ');
  return `Answer once for the project, and quit:\n  ${step}`;
}

/** What keeps a client from starting, with the step that ends it. */
export async function startFault(
  team: Team,
  crew: readonly Agent[],
  { files, now }: Board,
): Promise<string | null> {
  const starting = crew.flatMap(({ name, state, reason, since, binding }) => {
    const launchedAt = probeOf(files, name)?.launchedAt;
    const client = binding?.launch?.client;
    const asks = state === 'asking' && now - (since ?? 0) > DIALOG_STAYS;
    return launchedAt && client && state !== 'exited'
      ? { name, asks, reason, client, age: now - launchedAt }
      : [];
  });
  const isSettled = starting.every(({ asks, age }) => asks || age > DIALOGS_SHOW_WITHIN);
  const held = starting.filter(({ asks, age }) => asks || age > FIRST_EVENT_WITHIN);
  if (held.length === 0 || !isSettled) return null;
  const faults = [...groupBy(held, ({ asks, reason }) => (asks ? reason : null))].map(
    ([question, agents]) => {
      const titles = unique(agents.map(({ client }) => ADAPTERS[client].title));
      const verb = (word: string): string => `${listed(titles)} ${word}${titles.length > 1 ? '' : 's'}`;
      return question === null
        ? `${verb('run')} no hooks, which may lack your trust.`
        : `${verb('ask')} you ${question}.`;
    },
  );
  const unknown = held.find(({ reason }) => !reason.includes('trust'));
  if (unknown) faults.push(`Its screen ends in: "${await endOfScreen(team, unknown.name)}"`);
  return `${faults.join(' ')} ${trustStep(team.root, held)}`;
}

/** The step names all the clients, since nothing tells whether the others would ask too. */
export function missingTrust(folders: Folders, agents: readonly LineupAgent[]): string | null {
  const asking = agents.find(({ client }) => ADAPTERS[client].sandbox?.isTrusted?.(folders) === false);
  if (!asking) return null;
  return `${ADAPTERS[asking.client].title} asks you whether to trust the project. ${trustStep(folders.root, agents)}`;
}

export function isAnybodyAtWork(crew: readonly Agent[], { session }: Board): boolean {
  const checks = session && reviewOf(session, session.currentTask?.id ?? null)?.checks;
  return (
    checks?.state === 'running' || crew.some(({ state }) => state === 'working' || state === 'not_started')
  );
}

/** How long the whole team may rest before the run gives up. */
export function restAllowed(board: Board, isWatched: boolean): number {
  // Whoever has stepped in is composing a message.
  if (isWatched || board.agents.some(({ reason }) => reason === 'interrupted')) return 15 * MINUTE;
  return whoseTurn(board) === LEAD ? 10 * SECOND : 90 * SECOND;
}

export function stuckText({ team }: Team, { needs }: Board): string {
  const [need] = needs;
  const flag = `--team ${shellWord(team)}`;
  const step =
    need?.remedy.action === 'decide'
      ? `Decide it: popcorn decide redirect|reset|continue TEXT ${flag}`
      : `See it in the console: popcorn ${flag}`;
  return `${need?.text ?? 'Work is open, and nobody does it.'}\n  ${step}`;
}
