import { memoGrowing } from '../../platform/memo-growing.ts';
import { agentKey } from '../names.ts';
import type { JournalRecord } from './journal.ts';

/** The tokens that the journal has for one agent. */
interface Account {
  readonly total: number;
  /** The key is null for work on no task. */
  readonly tasks: ReadonlyMap<string | null, number>;
}

const NO_ACCOUNTS: ReadonlyMap<string, Account> = new Map();

/** By `agentKey`. */
export const accountsIn = memoGrowing(NO_ACCOUNTS, (before, records: readonly JournalRecord[]) => {
  const changed = new Map<string, { total: number; tasks: Map<string | null, number> }>();
  for (const { agent, tokens, task = null } of records) {
    if (tokens === undefined) continue;
    const key = agentKey(agent);
    const known = before.get(key);
    const { total, tasks } = changed.get(key) ?? { total: known?.total ?? 0, tasks: new Map(known?.tasks) };
    tasks.set(task, (tasks.get(task) ?? 0) + Math.max(0, tokens - total));
    changed.set(key, { total: Math.max(total, tokens), tasks });
  }
  return changed.size === 0 ? before : new Map([...before, ...changed]);
});
