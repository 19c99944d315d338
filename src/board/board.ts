import { sameAgent } from '../protocols/names.ts';
import { NEED_KINDS, type Need } from '../protocols/report.ts';
import { didYouMean } from '../protocols/near-name.ts';
import { incursionsAt, type Incursion } from '../protocols/holds/incursions.ts';
import { incursionNeed } from '../protocols/holds/needs.ts';
import { loadConfig } from '../platform/config.ts';
import { Refusal } from '../platform/errors.ts';
import type { Files } from '../files/reading/files.ts';
import type { LoadOptions, Place } from '../files/reading/load.ts';
import { excerpt, listed } from '../platform/words.ts';
import { livenessNeeds } from './agent-needs.ts';
import { agentsAt, type Agent } from './agents.ts';
import { historiesAt } from './episodes.ts';
import { factsOf, type Facts } from './facts.ts';
import { hookNeeds } from './hook-needs.ts';
import { forLead } from './in-hand.ts';
import { loadProject } from './sources.ts';

/** Everything that a screen, `status` or a report shows, across all protocols, at one moment. */
export interface Board extends Facts {
  readonly now: number;
  readonly agents: readonly Agent[];
  /** All that is amiss, most urgent first. */
  readonly attention: readonly Need[];
  /** Needs you: what of that no agent is dealing with. */
  readonly needs: readonly Need[];
  readonly incursions: readonly Incursion[];
}

/** What a pause explains. */
const STILLNESS: readonly Need['kind'][] = ['idle', 'stale', 'standstill', 'unwakeable'];

export function boardAt(files: Files, now: number): Board {
  const facts = factsOf(files);
  const agents = agentsAt(facts, now);
  const incursions = incursionsAt(facts.holds, now);
  const rank = ({ kind, rankAs }: Need): number => NEED_KINDS.indexOf(rankAs ?? kind);
  const attention = [
    ...facts.needsInFiles,
    ...livenessNeeds(agents, facts, now).filter(
      ({ kind }) => !facts.session?.pausedAt || !STILLNESS.includes(kind),
    ),
    ...hookNeeds(agents, facts),
    ...incursions.map(incursionNeed),
  ];
  attention.sort((a, b) => rank(a) - rank(b));
  const needs = forLead(attention, agents, facts, now);
  const histories = historiesAt(facts, { agents, needs, now });
  return { ...facts, now, agents, incursions, attention, needs, histories };
}

/** The board as the files are now. */
export function loadBoard(place: Place, options?: LoadOptions): Board {
  return boardAt(loadProject(place, loadConfig().thresholds, options), Date.now());
}

export function findAgent({ agents }: Board, name: string | null): Agent | undefined {
  return agents.find((agent) => agent.name === name) ?? agents.find((agent) => sameAgent(agent.name, name));
}

export function knownAgent(board: Board, name: string): Agent {
  const agent = findAgent(board, name);
  if (agent) return agent;
  const names = board.agents.map((each) => each.name);
  const hint =
    names.length > 0
      ? `There ${names.length > 1 ? 'are' : 'is'} ${listed(names.slice(0, 20))}.`
      : 'No agent has joined yet.';
  throw new Refusal(`There is no agent named ${excerpt(name, 64)}. ${hint}${didYouMean(name, names)}`);
}

/** Whether the project uses any protocol at all. */
export function isEmpty({ session, agents, mail, loops }: Board): boolean {
  return session === null && agents.length === 0 && mail.mailboxes.length === 0 && loops.length === 0;
}
