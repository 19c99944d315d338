import * as z from 'zod/mini';
import type { Batch } from '../../files/batch.ts';
import { hideOwnFolder } from '../../files/own-folder.ts';
import { memo } from '../../platform/memo.ts';
import { fileOf, type Files } from '../../files/reading/files.ts';
import { fileKind } from '../../files/reading/kind.ts';
import { recordsFormat, recordsOf } from '../../files/reading/records.ts';
import { isoMillis, parseTime } from '../../platform/time.ts';
import { jsonLine } from '../../platform/validate.ts';
import { listed } from '../../platform/words.ts';
import { agentKey, sameAgent } from '../names.ts';
import { bystander, entry, type Entry, type Member, type Report } from '../report.ts';
import { isExpired, type Hold } from './hold.ts';
import { withoutOpenEnd } from './scope.ts';
import { loadFiles, type Place } from '../../files/reading/load.ts';
import { AGENTS_PATTERN, agentsFolder } from '../../files/home.ts';

// Independent agents and their reservations, as one append-only file.

export function registryPath(place: Place): string {
  return `${agentsFolder(place)}/agents.jsonl`;
}

const recordSchema = z.lazy(() => {
  const common = { version: z.literal(1), at: z.string(), agent: z.string() };
  return z.discriminatedUnion('type', [
    z.object({ ...common, type: z.literal('join'), role: z.nullable(z.string()) }),
    z.object({ ...common, type: z.literal('adopt'), role: z.nullable(z.string()), evidence: z.string() }),
    z.object({
      ...common,
      type: z.literal('reserve'),
      scope: z.string(),
      expires_at: z.string(),
      task: z.nullable(z.string()),
      overlaps: z.array(z.object({ agent: z.string(), scope: z.string() })),
    }),
    /** Ends a hold of any protocol: `origin` says which. `by` is its owner, the lead, or whoever took it over. */
    z.object({
      ...common,
      type: z.literal('release'),
      scope: z.string(),
      origin: z.string(),
      by: z.string(),
    }),
  ]);
});
type RegistryRecord = z.infer<typeof recordSchema>;
type Unstamped<Record> = Record extends unknown ? Omit<Record, 'version' | 'at'> : never;

export const REGISTRY = fileKind(`${AGENTS_PATTERN}/agents.jsonl`, recordsFormat(recordSchema));

export function appendToRegistry(batch: Batch, team: string | null, record: Unstamped<RegistryRecord>): void {
  hideOwnFolder(batch).append(
    registryPath({ root: batch.root, team }),
    jsonLine({ version: 1, at: isoMillis(Date.now()), ...record }),
  );
}

export interface Registry extends Report {
  readonly members: readonly Member[];
  readonly holds: readonly Hold[];
  /** Reservations that have ended, which still show whose uncommitted changes are whose. */
  readonly pastHolds: readonly Hold[];
  /** The holds of other protocols that were taken over, or released by the lead, by `holdName`. */
  readonly ended: ReadonlySet<string>;
}

function timelineEntries(record: RegistryRecord, at: number): Entry[] {
  const { agent } = record;
  switch (record.type) {
    case 'join':
      return [entry({ at, kind: 'join', agent, text: `joined${record.role ? ` as ${record.role}` : ''}` })];
    case 'adopt':
      return [
        entry({ at, kind: 'join', label: 'adopt', agent, text: `identity adopted: ${record.evidence}` }),
      ];
    case 'reserve': {
      const invaded = listed(record.overlaps.map((hold) => `${hold.agent}'s ${hold.scope}`));
      const incursion =
        invaded === ''
          ? []
          : [entry({ at, kind: 'incursion', agent, text: `${record.scope} overlaps ${invaded}` })];
      return [
        entry({ at, kind: 'hold', label: 'reserve', agent, task: record.task, text: record.scope }),
        ...incursion,
      ];
    }
    case 'release': {
      const isOwn = sameAgent(record.by, agent);
      return [
        entry({
          at,
          kind: 'hold',
          label: isOwn ? 'release' : 'takeover',
          agent: record.by,
          text: isOwn ? record.scope : `${record.scope}, from ${agent}`,
        }),
      ];
    }
  }
}

type ReserveRecord = Extract<RegistryRecord, { type: 'reserve' }>;

export function holdName({ agent, scope, origin }: Pick<Hold, 'agent' | 'scope' | 'origin'>): string {
  return `${agentKey(agent)}\n${scope}\n${origin}`;
}

/** Reserving again extends the hold, and keeps its age unless it had expired. */
function reservationOf({ scope, agent, task, expires_at }: ReserveRecord, at: number, earlier?: Hold): Hold {
  return {
    scope,
    agent,
    source: 'reservation',
    origin: 'reservation',
    since: earlier && !isExpired(earlier, at) ? earlier.since : at,
    expiresAt: parseTime(expires_at),
    task: task ?? earlier?.task ?? null,
  };
}

const registryIn = memo((records: readonly RegistryRecord[]): Registry => {
  // Members are by `agentKey`, and holds by agent and scope.
  const members = new Map<string, Member>();
  const holds = new Map<string, Hold>();
  const pastHolds: Hold[] = [];
  const ended = new Set<string>();
  const entries: Entry[] = [];
  for (const record of records) {
    const { agent } = record;
    const at = parseTime(record.at) ?? 0;
    entries.push(...timelineEntries(record, at));
    if (record.type === 'join' || record.type === 'adopt') {
      const role = record.role ?? members.get(agentKey(agent))?.role ?? null;
      members.set(agentKey(agent), { ...bystander(agent), role });
      continue;
    }
    if (record.type === 'release' && record.origin !== 'reservation') {
      ended.add(holdName(record));
      continue;
    }
    const key = `${agentKey(agent)}\n${withoutOpenEnd(record.scope)}`;
    const earlier = holds.get(key);
    if (earlier) pastHolds.push(earlier);
    holds.delete(key);
    if (record.type === 'reserve') holds.set(key, reservationOf(record, at, earlier));
  }
  return {
    members: [...members.values()],
    holds: [...holds.values()],
    pastHolds,
    ended,
    histories: [{ source: 'agents', entries }],
  };
});

export function registryOf(files: Files): Registry {
  return registryIn(recordsOf(fileOf(files, REGISTRY)?.doc));
}

export function readRegistry(place: Place): Registry {
  return registryOf(loadFiles(place, [REGISTRY]));
}
