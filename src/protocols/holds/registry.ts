import * as z from 'zod/mini';
import type { Batch } from '../../files/batch.ts';
import { hideOwnFolder } from '../../files/own-folder.ts';
import { memoEach } from '../../platform/memo.ts';
import { CONSOLE_FOLDER } from '../../platform/project.ts';
import { fileOf, type Files } from '../../files/reading/files.ts';
import { fileKind } from '../../files/reading/kind.ts';
import { recordsFormat, recordsOf } from '../../files/reading/records.ts';
import { isoMillis, parseTime } from '../../platform/time.ts';
import { jsonLine } from '../../platform/validate.ts';
import { listed } from '../../platform/words.ts';
import { agentKey, sameAgent } from '../names.ts';
import { bystander, entry, type Entry, type Hold, type Member, type Report } from '../report.ts';
import { sameScope } from './scope.ts';

// Independent agents and their reservations, as one append-only file.

export const REGISTRY_PATH = `${CONSOLE_FOLDER}/agents.jsonl`;

const common = { version: z.literal(1), at: z.string(), agent: z.string() };
const recordSchema = z.discriminatedUnion('type', [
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
  z.object({ ...common, type: z.literal('release'), scope: z.string(), origin: z.string(), by: z.string() }),
]);
type RegistryRecord = z.infer<typeof recordSchema>;
type Unstamped<Record> = Record extends unknown ? Omit<Record, 'version' | 'at'> : never;

export const REGISTRY = fileKind(REGISTRY_PATH, recordsFormat(recordSchema));

export function appendToRegistry(batch: Batch, record: Unstamped<RegistryRecord>): void {
  hideOwnFolder(batch).append(REGISTRY_PATH, jsonLine({ version: 1, at: isoMillis(Date.now()), ...record }));
}

export interface Registry extends Report {
  readonly members: readonly Member[];
  readonly holds: readonly Hold[];
  /** Reservations that have ended, which still show whose uncommitted changes are whose. */
  readonly pastHolds: readonly Hold[];
  /** Whether a hold of another protocol was taken over, or released by the lead. */
  readonly hasEnded: (hold: Hold) => boolean;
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

const registryIn = memoEach((records: readonly RegistryRecord[]): Registry => {
  const members = new Map<string, Member>();
  const ended = new Set<string>();
  const nameOf = ({ agent, scope, origin }: Pick<Hold, 'agent' | 'scope' | 'origin'>): string =>
    `${agentKey(agent)}\n${scope}\n${origin}`;
  const pastHolds: Hold[] = [];
  let holds: Hold[] = [];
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
    const same = holds.find((hold) => sameAgent(hold.agent, agent) && sameScope(hold.scope, record.scope));
    if (record.type === 'release') ended.add(nameOf(record));
    if (same && (record.type === 'reserve' || record.origin === same.origin)) {
      holds = holds.filter((hold) => hold !== same);
      pastHolds.push(same);
    }
    if (record.type === 'reserve') {
      // Reserving again extends the hold, and keeps its age unless it had expired.
      holds.push({
        scope: record.scope,
        agent,
        source: 'reservation',
        origin: 'reservation',
        since: same && (same.expiresAt ?? Infinity) > at ? same.since : at,
        expiresAt: parseTime(record.expires_at),
        task: record.task ?? same?.task ?? null,
      });
    }
  }
  const hasEnded = (hold: Hold): boolean => hold.source !== 'reservation' && ended.has(nameOf(hold));
  return {
    members: [...members.values()],
    holds,
    pastHolds,
    hasEnded,
    histories: [{ source: 'agents', entries }],
  };
});

export function registryOf(files: Files): Registry {
  return registryIn(recordsOf(fileOf(files, REGISTRY)?.doc));
}
