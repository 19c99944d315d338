import { blockingAdvice } from '../protocols/pairing/rules/advice.ts';
import type { Board } from './board.ts';

/** The few facts that head every view of the board. */
export interface Headline {
  readonly team: string | null;
  readonly task: string | null;
  /** `1/3 done`, once there are tasks. */
  readonly progress: string | null;
  readonly blocking: number;
  /** The ledger may hold an objection that cannot be read, so "nothing blocks" would be a guess. */
  readonly isInDoubt: boolean;
}

export function headlineOf({ session, needs }: Board): Headline {
  const tasks = session?.tasks.filter(({ status }) => status !== 'abandoned') ?? [];
  const current = session?.isClosed ? null : session?.currentTask;
  return {
    team: session?.team ?? null,
    task: current ? [current.id, current.title].filter(Boolean).join(' ') : null,
    progress:
      tasks.length > 0
        ? `${tasks.filter(({ status }) => status === 'done').length}/${tasks.length} done`
        : null,
    blocking: blockingAdvice(session?.advice ?? []).length,
    isInDoubt: needs.some(({ kind }) => kind === 'unreadable'),
  };
}
