import { compareText, groupBy } from '../../../platform/lists.ts';
import { memo } from '../../../platform/memo.ts';
import type { ReadFile } from '../../../files/reading/files.ts';
import type { JsonDoc } from '../../../files/reading/whole-formats.ts';
import { parseTime } from '../../../platform/time.ts';
import { agentKey, agentName, sameAgent } from '../../names.ts';
import type { AgentState } from '../formats/json.ts';
import { boardTaskId } from '../task-id.ts';

export const PHASES = [
  'driving',
  'navigating',
  'waiting_on_driver',
  'waiting_on_verification',
  'completed',
  'bench',
  'shutdown',
] as const;

/** What an agent's state file says, before it is compared with the seats. */
export interface Declared {
  readonly name: string;
  readonly role: string | null;
  readonly phase: string | null;
  readonly task: string | null;
  readonly updatedAt: number | null;
  /** When the agent itself last wrote the file. */
  readonly ownUpdateAt: number | null;
  /** Null when the file cannot be read. */
  readonly state: AgentState | null;
}

export type StateFile = ReadFile<JsonDoc<AgentState>>;

export function isOffPhase(phase: string | null): boolean {
  return phase === 'bench' || phase === 'shutdown';
}

export const REMOVED = 'Removed by the lead';

export function isRemoved(declared: Declared | null | undefined): boolean {
  return declared?.phase === 'shutdown' && declared.state?.next_action === REMOVED;
}

export function isWaitingPhase(phase: string | null): boolean {
  return phase?.startsWith('waiting') ?? false;
}

export function isWorking({ phase }: Pick<Declared, 'phase'>): boolean {
  return phase !== null && phase !== 'completed' && !isOffPhase(phase);
}

export function ownUpdateOf(name: string, state: AgentState): string {
  const isByAnother = state.updated_by !== '' && !sameAgent(agentName(state.updated_by), name);
  return isByAnother && [state.updated_at, ''].includes(state.updated_by_at)
    ? state.own_update_at
    : state.updated_at;
}

export const declaredOf = memo((files: readonly StateFile[]): readonly Declared[] =>
  // A name typed in two ways may have left two files. The older gives the name, and the newer the state.
  [
    ...groupBy(
      files.toSorted((a, b) => a.at - b.at),
      ({ key }) => agentKey(agentName(key)),
    ).values(),
  ]
    .map((own) => {
      const name = agentName(own[0]?.key ?? '');
      const state = own.at(-1)?.doc?.value ?? null;
      return {
        name,
        role: state?.role.trim().toLowerCase() || null,
        phase: state?.phase.trim().toLowerCase() || null,
        task: boardTaskId(state?.task_id ?? ''),
        updatedAt: parseTime(state?.updated_at),
        ownUpdateAt: state && parseTime(ownUpdateOf(name, state)),
        state,
      };
    })
    .sort((a, b) => compareText(a.name, b.name)),
);
