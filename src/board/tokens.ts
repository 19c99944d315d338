import type { Files } from '../files/reading/files.ts';
import { agentKey, sameAgent } from '../protocols/names.ts';
import { journalOf, type JournalRecord } from '../protocols/presence/journal.ts';
import { probeOf } from '../protocols/presence/probes.ts';
import { groupBy } from '../platform/lists.ts';
import { memo } from '../platform/memo.ts';
import type { Agent } from './agents.ts';
import type { Board } from './board.ts';

/** The tokens that the journal has for one agent. */
interface Account {
  readonly total: number;
  /** The key is null for work on no task. */
  readonly tasks: ReadonlyMap<string | null, number>;
}

/** By `agentKey`. */
const accountsIn = memo((records: readonly JournalRecord[]): ReadonlyMap<string, Account> => {
  const accounts = new Map<string, { total: number; tasks: Map<string | null, number> }>();
  for (const { agent, tokens, task = null } of records) {
    if (tokens === undefined) continue;
    const key = agentKey(agent);
    const { total, tasks } = accounts.get(key) ?? { total: 0, tasks: new Map<string | null, number>() };
    tasks.set(task, (tasks.get(task) ?? 0) + Math.max(0, tokens - total));
    accounts.set(key, { total: Math.max(total, tokens), tasks });
  }
  return accounts;
});

/** The journal keeps the count after the transcripts are gone, and the probe has the turn under way. */
export function tokensOf(files: Files, agent: string): number | null {
  const journaled = accountsIn(journalOf(files)).get(agentKey(agent))?.total ?? null;
  const probed = probeOf(files, agent)?.usage?.tokens ?? null;
  return probed === null ? journaled : Math.max(probed, journaled ?? 0);
}

/** An agent's tokens by what they cost. Null where nothing says, as for what an earlier release counted. */
export function tokenKindsOf(
  files: Files,
  agent: string,
): { input: number; cached: number; output: number } | null {
  const journaled = journalOf(files).findLast((each) => each.split && sameAgent(each.agent, agent));
  const probed = probeOf(files, agent)?.usage;
  const { tokens, split } = ((probed?.tokens ?? -1) >= (journaled?.tokens ?? 0) ? probed : journaled) ?? {};
  return split ? { input: Math.max(0, (tokens ?? 0) - split.cached - split.output), ...split } : null;
}

/** What the journal does not have yet went into the agent's present task. The key is null for work on none. */
export function tokensByTask({ files }: Board, { name, task, tokens }: Agent): Map<string | null, number> {
  const own = accountsIn(journalOf(files)).get(agentKey(name));
  const tasks = new Map(own?.tasks);
  const rest = (tokens ?? 0) - (own?.total ?? 0);
  const current = task ?? [...tasks.keys()].at(-1) ?? null;
  if (rest > 0) tasks.set(current, (tasks.get(current) ?? 0) + rest);
  return tasks;
}

/** The tokens that one agent used on one task, or on none. */
export interface Spending {
  readonly agent: string;
  readonly task: string | null;
  readonly tokens: number;
}

/** An agent of which nothing is known has no line. */
export const spendingOf = memo((board: Board): readonly Spending[] =>
  board.agents.flatMap((agent) =>
    [...tokensByTask(board, agent)].map(([task, tokens]) => ({ agent: agent.name, task, tokens })),
  ),
);

const spendingByTask = memo((board: Board) => groupBy(spendingOf(board), ({ task }) => task));

/** What all agents have used on a task. Null when nothing is known. */
export function tokensOfTask(board: Board, task: string): number | null {
  const lines = spendingByTask(board).get(task);
  return lines?.reduce((sum, { tokens }) => sum + tokens, 0) ?? null;
}
