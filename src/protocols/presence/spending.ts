import { memo } from '../../platform/memo.ts';
import { agentKey } from '../names.ts';
import type { JournalRecord } from './journal.ts';

/** The tokens that the journal has for one agent. */
interface Account {
  readonly total: number;
  /** The key is null for work on no task. */
  readonly tasks: ReadonlyMap<string | null, number>;
}

/** By `agentKey`. */
export const accountsIn = memo((records: readonly JournalRecord[]): ReadonlyMap<string, Account> => {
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
