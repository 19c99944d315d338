import { clientSessionOf } from '../protocols/identity/client-sessions.ts';
import type { Words } from '../protocols/messages/messages.ts';
import { canBeWoken, wakingOf } from '../protocols/messages/waking.ts';
import { sameAgent } from '../protocols/names.ts';
import { FILES } from '../protocols/pairing/files.ts';
import { handoffOf } from '../protocols/pairing/rules/notes.ts';
import { retryTime } from '../protocols/pairing/rules/run.ts';
import { blockersOf } from '../protocols/pairing/rules/tasks.ts';
import type { Session } from '../protocols/pairing/session.ts';
import { handoffRequest, isContextLow } from '../protocols/presence/context.ts';
import { probeOf } from '../protocols/presence/probes.ts';
import type { Prompt } from '../protocols/presence/turn.ts';
import { nudgeRemedy, type Member, type Need } from '../protocols/report.ts';
import { isPresent } from '../platform/lists.ts';
import { MINUTE, parseTime, SECOND, wholeSeconds } from '../platform/time.ts';
import { excerpt, linesOf } from '../platform/words.ts';
import { openPrompts } from './agent-state.ts';
import { heartbeatText } from './agent-text.ts';
import type { Agent } from './agents.ts';
import type { Facts } from './facts.ts';
import { wakingNeeds } from './waking.ts';
import { reviewOf } from '../protocols/pairing/rules/review.ts';
import { turnOf, type Turn } from '../protocols/pairing/rules/turn.ts';
import { VERIFY_MINUTES } from '../protocols/pairing/rules/verification.ts';
import { requestFor } from '../protocols/pairing/rules/what-next.ts';
import { RESTARTED } from '../protocols/presence/ending.ts';

// What an agent's state asks of the lead.

/** A wake-up takes up to 5 seconds, and the lead is not called for what it will settle. */
const WAKING_TAKES = 8 * SECOND;

const REMINDING_TAKES = 90 * SECOND;
/** By now checks that are running would have been ended. */
const CHECKS_TAKE = (VERIFY_MINUTES + 1) * MINUTE;

const RESUME = 'Your last turn ended on an error. Go on from where you were.';

/** What to say to an agent when the lead has typed nothing. */
export function suggestedNudge({ due, task }: Pick<Member, 'due' | 'task'>): string {
  return (
    due[0]?.request ??
    `Where are you${task === null ? '' : ` with ${task}`}? Say what you are doing, and whether anything blocks you.`
  );
}

function silenceText({ liveness, state, lastHeartbeat, hasFinished }: Agent): string {
  if (lastHeartbeat === null) return 'has never been heard from';
  if (state === 'resting' && !hasFinished) return 'sits at its prompt';
  return `${hasFinished ? 'has stopped' : `is ${liveness}`}, last heartbeat: ${heartbeatText(lastHeartbeat.what)}`;
}

function silence(agent: Agent): Need {
  const { name, due, liveness, state, since, lastHeartbeat } = agent;
  return {
    kind: liveness === 'stale' ? 'stale' : 'idle',
    subject: name,
    text: `${name} ${silenceText(agent)}${due[0] ? `; ${due[0].summary}` : ''}`,
    since: state === 'resting' ? since : (lastHeartbeat?.at ?? null),
    remedy: nudgeRemedy(name, suggestedNudge(agent)),
  };
}

const WAITS: Partial<Record<Prompt['kind'], string>> = {
  question: 'with a question',
  plan: 'to approve its plan',
};

function prompting(
  agent: string,
  kind: Prompt['kind'] | undefined,
  text: string,
  since: number | null,
): Need {
  const where = (kind && WAITS[kind]) ?? 'at a permission prompt';
  return {
    kind: 'permission_prompt',
    subject: agent,
    text: `${agent} is waiting for you ${where}${text && `: ${text}`}`,
    since,
    remedy: { action: 'answer', agent },
  };
}

/** A dialog at a client's start is answered only in its own pane. */
function atDialog({ name, reason, since }: Agent): Need {
  return {
    kind: 'permission_prompt',
    subject: name,
    text: `${name}'s client asks you ${reason}`,
    since,
    remedy: { action: 'pane', agent: name },
  };
}

function breakdown({ name, state, reason, since }: Agent): Need {
  return {
    kind: state === 'failed' ? 'failed' : 'exited',
    subject: name,
    text: state === 'failed' ? `${name}'s turn failed: ${reason}` : `${name} has exited: ${reason}`,
    since,
    remedy:
      state === 'failed' ? nudgeRemedy(name, RESUME) : { action: 'restart', agent: name, isFresh: false },
  };
}

/** An agent at its prompt can reach the human only by how it ends its turn. */
export function openQuestion({ state, since, lastWords }: Agent): Words | null {
  if (state !== 'resting' || lastWords === null || (lastWords.at ?? 0) < (since ?? 0)) return null;
  const asked = linesOf(lastWords.text).findLast((line) => /[?？][\s*_"'”)`]*$/.test(line));
  return asked === undefined ? null : { at: lastWords.at ?? 0, text: asked };
}

function question(agent: Agent): Need | null {
  const { name, since } = agent;
  const asked = openQuestion(agent);
  if (asked === null) return null;
  return {
    kind: 'question',
    subject: name,
    text: `${name} ended its turn asking: ${excerpt(asked.text, 300)}`,
    since,
    remedy: nudgeRemedy(name, ''),
  };
}

/** The lead has handed its seat over since it broke down, and so has dealt with that. */
function isBenchedSince({ name, isOff, due, since, binding }: Agent, { session, presences }: Facts): boolean {
  const heardAt = parseTime(presences.find(({ agent }) => sameAgent(agent, name))?.turn?.at);
  const brokeAt = since ?? Math.max(heardAt ?? 0, parseTime(binding?.launch?.at) ?? 0);
  if (!isOff || due.length > 0) return false;
  const releasedAt = session?.events.findLast(
    ({ name: event, agent }) => event === 'task_release' && sameAgent(agent, name),
  )?.at;
  return (releasedAt ?? 0) >= wholeSeconds(brokeAt);
}

/** It is being restarted, or a run has said when it will try again. One that has missed that time has died itself. */
function isBeingRecovered({ name, state, reason, since }: Agent, { session }: Facts, now: number): boolean {
  if (reason === RESTARTED && now < (since ?? 0) + MINUTE) return true;
  if (session === null || (state !== 'failed' && state !== 'exited')) return false;
  return now < (retryTime(session, name, since ?? 0) ?? 0) + MINUTE;
}

function stateNeed(agent: Agent, facts: Facts): Need | null {
  const { holds } = facts;
  const { name, liveness, isExpected, prompt, reason, since } = agent;
  // Others count on an agent that is in the team, or that holds paths.
  const isCountedOn = (): boolean => isExpected || holds.some((hold) => sameAgent(hold.agent, name));
  switch (liveness) {
    case 'prompting':
      return agent.evidence?.source === 'screen'
        ? atDialog(agent)
        : prompting(name, prompt?.kind, reason, since);
    case 'failed':
      return isBenchedSince(agent, facts) ? null : breakdown(agent);
    case 'exited':
      return isCountedOn() && !isBenchedSince(agent, facts) ? breakdown(agent) : null;
    case 'idle':
      return isExpected ? silence(agent) : null;
    case 'stale':
      return isCountedOn() ? silence(agent) : null;
    default:
      return null;
  }
}

/** The handoff that a conversation started from says nothing of what it has done since. */
function hasFreshHandoff(session: Session, agent: string): boolean {
  const writtenAt = session.fileFor(FILES.handoffs, agent)?.at ?? 0;
  const startedAt = parseTime(clientSessionOf(session.files, agent)?.startedAt) ?? 0;
  return handoffOf(session, agent) !== null && writtenAt >= startedAt;
}

function lowContext({ name, contextPercent, liveness }: Agent, { session, thresholds }: Facts): Need | null {
  if (!isContextLow(contextPercent, thresholds) || liveness === 'off' || liveness === 'exited') return null;
  const isInTeam = session?.teammate(name) !== undefined;
  const isReady = !isInTeam || hasFreshHandoff(session, name);
  return {
    kind: 'context_low',
    subject: name,
    text: `${name} is running out of context${isInTeam ? `; its handoff is ${isReady ? 'in' : 'not in yet'}` : ''}`,
    since: null,
    remedy: isReady
      ? { action: 'restart', agent: name, isFresh: true }
      : nudgeRemedy(name, handoffRequest(session.command, name)),
  };
}

/** The lead agent and unidentified ones are not on the list, and their prompts need a human all the same. */
function unlistedPrompts(agents: readonly Agent[], { presences, session, files }: Facts): Need[] {
  if (session?.isClosed) return [];
  return presences
    .filter(({ agent, isHere }) => isHere && !agents.some(({ name }) => sameAgent(name, agent)))
    .flatMap((presence) =>
      openPrompts(presence, probeOf(files, presence.agent)).map(({ kind, text, at }) =>
        prompting(presence.agent, kind, text, parseTime(at)),
      ),
    );
}

/** Since when every agent has sat at its prompt, with no wake-up on its way. Only hooks can tell that. */
function stillSince(team: readonly Agent[], { session, files }: Facts): number | null {
  const waits = ({ name, state, liveness }: Agent): boolean =>
    state === null ? liveness === 'waiting' : state === 'resting' && wakingOf(files, name).wokenAt === null;
  if (!team.every(waits) || !team.some(({ state }) => state === 'resting')) return null;
  return Math.max(...team.flatMap(({ name, since }) => [since ?? 0, session?.teammate(name)?.seatedAt ?? 0]));
}

/** Whether popcorn is still doing something about it: running the checks, or about to remind whoever holds the turn. */
function isInHand({ files }: Facts, session: Session, turn: Turn | null, stillFor: number): boolean {
  if (turn === null) {
    return (
      reviewOf(session, session.currentTask?.id ?? null)?.checks?.state === 'running' &&
      stillFor < CHECKS_TAKE
    );
  }
  const isReminded = session.fileFor(FILES.given, turn.agent)?.doc?.value?.reminders[turn.key] !== undefined;
  return !isReminded && canBeWoken(files, turn.agent) && stillFor < REMINDING_TAKES;
}

/** Work is open, and everybody waits. */
function standstill(agents: readonly Agent[], facts: Facts, now: number): Need | null {
  const { session } = facts;
  if (!session || session.isClosed || session.isShuttingDown) return null;
  const isDown = ({ state }: Agent): boolean => state === 'failed' || state === 'exited';
  const team = agents.filter(
    (agent) => agent.isExpected && agent.liveness !== 'off' && !(agent.isOff && isDown(agent)),
  );
  const since = stillSince(team, facts);
  if (since === null || now - since < WAKING_TAKES) return null;
  const { currentTask: task, tasks, retrosRequestedAt } = session;
  if (task?.status !== 'in_progress') {
    const open = tasks.find((each) => each.status === 'open' && blockersOf(each, tasks).length === 0);
    if (!open || retrosRequestedAt !== null) return null;
    const text = `${open.id} has no pair yet, and everybody waits`;
    return { kind: 'standstill', subject: open.id, text, since, remedy: { action: 'assign', task: open.id } };
  }
  const turn = turnOf(session);
  if (isInHand(facts, session, turn, now - since)) return null;
  const next =
    team.find(({ name }) => sameAgent(name, turn?.agent)) ??
    team.find(({ due }) => due.length > 0) ??
    team.find(({ name }) => sameAgent(name, task.driver)) ??
    team[0];
  if (!next) return null;
  return {
    kind: 'standstill',
    subject: task.id,
    text: `${task.id} is open, and everybody waits`,
    since,
    remedy: nudgeRemedy(
      next.name,
      turn && sameAgent(turn.agent, next.name) ? requestFor(session, turn) : suggestedNudge(next),
    ),
  };
}

export function livenessNeeds(agents: readonly Agent[], facts: Facts, now: number): Need[] {
  // These say why an agent, or the team, stands still, and so take the place of the bare fact.
  const waking = wakingNeeds(agents, facts, now);
  const isExplained = ({ kind, subject }: Need): boolean =>
    waking.some((need) =>
      kind === 'idle' ? need.subject === subject : kind === 'standstill' && need.kind === kind,
    );
  const needs = [
    ...agents.filter((agent) => !isBeingRecovered(agent, facts, now)).map((agent) => stateNeed(agent, facts)),
    ...agents.filter(({ liveness }) => liveness !== 'off').map(question),
    ...agents.map((agent) => lowContext(agent, facts)),
    ...unlistedPrompts(agents, facts),
    standstill(agents, facts, now),
  ].filter(isPresent);
  return [...waking, ...needs.filter((need) => !isExplained(need))];
}
