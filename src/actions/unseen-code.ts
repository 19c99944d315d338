import { problemOf } from '../files/write-failure.ts';
import { showUnseen } from '../protocols/code/operations/show.ts';
import { printableCode } from '../protocols/code/unified.ts';
import type { Team } from '../protocols/pairing/teams.ts';

export interface UnseenCode {
  /** Empty when there is nothing to show, and nothing to say about that. */
  readonly text: string;
  readonly markShown: () => void;
}

/** What an agent has not seen of a task, within `bytes`, as a part of a delivery. A fault here costs it only the code. */
export async function unseenCode(
  team: Team,
  agent: string,
  task: string,
  bytes: number,
): Promise<UnseenCode> {
  try {
    const { diff, notes, markShown } = await showUnseen(team, agent, task, { bytes, command: 'pair diff' });
    const code =
      diff === '' ? [] : [`The changes of ${task} that you have not seen:`, printableCode(diff).trimEnd()];
    return { text: [...code, ...notes].join('\n'), markShown };
  } catch (error) {
    return { text: `The code of ${task} cannot be shown: ${problemOf(error)}.`, markShown: () => undefined };
  }
}
