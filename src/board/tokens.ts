import type { Files } from '../files/reading/files.ts';
import { agentKey } from '../protocols/names.ts';
import { journalOf, spendingIn, type Spending } from '../protocols/presence/periods.ts';
import { probeOf } from '../protocols/presence/probes.ts';
import type { Board } from './board.ts';

/** The journal keeps the count after the transcripts are gone, and the probe has the turn under way. */
export function tokensOf(files: Files, agent: string): number | null {
  const journaled = spendingIn(journalOf(files)).get(agentKey(agent))?.total ?? null;
  const probed = probeOf(files, agent)?.usage?.tokens ?? null;
  return probed === null ? journaled : Math.max(probed, journaled ?? 0);
}

/** Tokens for each agent and task. An agent of which nothing is known has no line. */
export function spendingOf({ files, agents }: Board): Spending[] {
  const journaled = spendingIn(journalOf(files));
  return agents.flatMap(({ name, task, tokens }) => {
    const own = journaled.get(agentKey(name));
    const tasks = new Map(own?.tasks);
    const rest = (tokens ?? 0) - (own?.total ?? 0);
    const current = task ?? [...tasks.keys()].at(-1) ?? null;
    if (rest > 0) tasks.set(current, (tasks.get(current) ?? 0) + rest);
    return [...tasks].map(([id, amount]) => ({ agent: name, task: id, tokens: amount }));
  });
}

/** What all agents have used on a task. Null when nothing is known. */
export function tokensOfTask(board: Board, task: string): number | null {
  const lines = spendingOf(board).filter((line) => line.task === task);
  return lines.length === 0 ? null : lines.reduce((sum, { tokens }) => sum + tokens, 0);
}
