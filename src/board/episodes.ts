import type { Files } from '../files/reading/files.ts';
import { agentKey, sameAgent } from '../protocols/names.ts';
import { journalOf } from '../protocols/presence/journal.ts';
import { courseIn, SHORTEST_STANDSTILL, type Period } from '../protocols/presence/periods.ts';
import { probeOf } from '../protocols/presence/probes.ts';
import type { State } from '../protocols/presence/turn.ts';
import { entry, type Entry, type History, type Need, type NeedKind } from '../protocols/report.ts';
import { isPresent } from '../platform/lists.ts';
import { memo } from '../platform/memo.ts';
import { exactDuration } from '../platform/spans.ts';
import { parseTime } from '../platform/time.ts';
import type { Agent } from './agents.ts';
import type { Facts } from './facts.ts';
import { pastStalls } from './stalls.ts';

/** A time in which an agent could not work, or did not. */
export interface Episode {
  readonly kind: 'stall' | 'prompt' | 'failure' | 'exit';
  readonly agent: string;
  readonly start: number;
  /** Null while it lasts. */
  readonly end: number | null;
  /** What it asked, why it failed or exited, or how it stalled. */
  readonly reason: string;
  /** It began at some time after `start`, which is the agent's last heartbeat. */
  readonly isUndated?: boolean;
  /** It may have been much shorter. */
  readonly isAtMost?: boolean;
}

const KINDS: Partial<Record<State, Episode['kind']>> = {
  asking: 'prompt',
  failed: 'failure',
  exited: 'exit',
};

const episodeOf = memo(({ state, ...period }: Period): Episode | undefined => {
  const kind = KINDS[state];
  return kind && { kind, ...period };
});

const episodesAmong = memo((periods: readonly Period[]) => periods.map(episodeOf).filter(isPresent));

/** What the probes have found since each agent's last event. The journal gets it only with the next. */
function findingsIn({ files, presences, members }: Facts): Period[] {
  const byKey = new Map(presences.map((presence) => [agentKey(presence.agent), presence]));
  const names = new Map(
    [...presences.map(({ agent }) => agent), ...members.map(({ name }) => name)].map((name) => [
      agentKey(name),
      name,
    ]),
  );
  return [...names].flatMap(([key, agent]) => {
    const { after, finding, launchedAt } = probeOf(files, agent) ?? {};
    const start = finding?.at ?? launchedAt ?? parseTime(after);
    if (!finding || after !== byKey.get(key)?.turn?.at || start === null) return [];
    const { state, reason, at } = finding;
    return { agent, state, reason, start, end: null, isUndated: at === null, isAtMost: at === null };
  });
}

function stall(agent: string, start: number, end: number | null, isAtPrompt: boolean): Episode {
  return { kind: 'stall', agent, start, end, reason: isAtPrompt ? 'at its prompt' : 'silent' };
}

/** A watcher that saw the exit, or saw the prompt go, knows the time that the journal lacks. */
function witnessed(files: Files, episode: Episode): Episode {
  const { kind, agent, start, end, isAtMost } = episode;
  if (!isAtMost || end === null) return episode;
  const state = kind === 'exit' ? 'exited' : 'working';
  const seen = probeOf(files, agent)?.witnessed?.find(
    (each) => each.state === state && each.at >= start && each.at <= end,
  );
  if (!seen) return episode;
  return { ...episode, [kind === 'exit' ? 'start' : 'end']: seen.at, isUndated: false, isAtMost: false };
}

const episodesInFiles = memo((facts: Facts): Episode[] => {
  const findings = findingsIn(facts);
  const found = new Map(findings.map((finding) => [agentKey(finding.agent), finding]));
  const { past, present } = courseIn(journalOf(facts.files));
  const latest = [...present].map(([key, period]) => {
    const next = found.get(key);
    if (!next) return period;
    // With no time for what came next, the period is over and its length is unknown.
    return { ...period, end: next.isUndated ? period.start : next.start };
  });
  return [
    ...episodesAmong(past).map((episode) => witnessed(facts.files, episode)),
    ...episodesAmong([...latest, ...findings]),
    ...pastStalls(facts).map(({ agent, start, end, isAtPrompt }) => stall(agent, start, end, isAtPrompt)),
  ];
});

interface Present {
  readonly agents: readonly Agent[];
  readonly needs: readonly Need[];
  readonly now: number;
}

const STALL_NEEDS: readonly NeedKind[] = ['idle', 'stale', 'standstill', 'unwakeable'];

/** The stalls that last are those which need the lead now. */
function openStalls({ files }: Facts, { agents, needs, now }: Present): Episode[] {
  const stalls = new Map<string, Episode>();
  const { quietSince } = courseIn(journalOf(files));
  for (const { kind, subject, since, remedy } of needs) {
    if (!STALL_NEEDS.includes(kind)) continue;
    const name = remedy.action === 'nudge' ? remedy.agent : subject;
    const agent = agents.find((each) => sameAgent(each.name, name));
    if (!agent || since === null || stalls.has(agent.name)) continue;
    if (agent.state !== 'resting') stalls.set(agent.name, stall(agent.name, since, null, false));
    else if (!agents.some(({ state }) => state === 'working' || state === 'asking')) {
      const start = Math.max(agent.since ?? since, quietSince ?? since);
      if (now - start >= SHORTEST_STANDSTILL) stalls.set(agent.name, stall(agent.name, start, null, true));
    }
  }
  return [...stalls.values()];
}

/** Stalls, prompts, failures and exits, oldest first. A board is both arguments. */
export function episodesOf(facts: Facts, present: Present): Episode[] {
  return [...episodesInFiles(facts), ...openStalls(facts, present)].sort((a, b) => a.start - b.start);
}

/** What happened, without the agent's name: `waited 2m37s for you: npm publish`. */
export function episodeText({ kind, reason, start, end, isAtMost }: Episode): string {
  const length =
    end === null || end === start ? null : `${isAtMost ? 'at most ' : ''}${exactDuration(end - start)}`;
  const cause = reason && `: ${reason}`;
  switch (kind) {
    case 'stall':
      return length ? `was ${reason} for ${length}, with work to do` : `is ${reason}, with work to do`;
    case 'prompt':
      return end === null ? `waits for you${cause}` : `waited ${length ? `${length} ` : ''}for you${cause}`;
    case 'failure':
      return length ? `failed, and went on after ${length}${cause}` : `failed${cause}`;
    case 'exit':
      return length ? `exited, and was back after ${length}${cause}` : `exited${cause}`;
  }
}

function entryOf(episode: Episode): Entry {
  const { kind, agent, start, end, isUndated } = episode;
  return entry({
    at: isUndated ? null : start,
    order: start,
    kind,
    agent,
    text: episodeText(episode),
    isOwn: false,
    length: end === null ? undefined : end - start,
    key: `${kind} ${agent} ${start}`,
  });
}

export const EPISODES = 'episodes';

const withEpisodes = memo((others: readonly History[], entries: string): readonly History[] => [
  ...others,
  { source: EPISODES, entries: JSON.parse(entries) as Entry[] },
]);

/** Every history of the board. Episodes are compared as text, so that a mere tick of the clock leaves the value as it is. */
export function historiesAt(facts: Facts, present: Present): readonly History[] {
  return withEpisodes(facts.histories, JSON.stringify(episodesOf(facts, present).map(entryOf)));
}
