import { readerOf } from '../../briefs/reader.ts';
import { currentState } from '../../clients/status.ts';
import { attempt } from '../../platform/errors.ts';
import {
  endSession,
  isLive,
  readClientSession,
  readClientSessions,
  readBinding,
  bindToNobody,
  type ClientSession,
} from '../../protocols/identity/client-sessions.ts';
import { callingAgent, isTeammate, sameAgent } from '../../protocols/names.ts';
import { teammateAt } from '../../protocols/teams/claude-files.ts';
import { clientProcess, ownPane, runsBelow } from './client-process.ts';
import { hasState, isIndependent, isInTeamMode } from './membership.ts';
import { nameInCommand, teammateName } from './self-naming.ts';
import { bind, type Identity, type Sender } from './sender.ts';

/** An agent that the session may be. */
interface Candidate {
  readonly name: string;
  /** It was started for the team, and so belongs to it before it has a state. */
  readonly isSentIn: boolean;
  readonly agentTeam?: string;
}

function enrol(sender: Sender, { name, isSentIn, agentTeam }: Candidate): Identity {
  const { place } = sender;
  const identity = { name, isInTeam: hasState(place, name) || (isSentIn && !isIndependent(place, name)) };
  bind(sender, identity, { agentTeam: agentTeam ?? null });
  return identity;
}

/** Whether a session with no better proof than what it inherited is the agent, and not a client beside or below it. */
function maySucceed({ place, client }: Sender, name: string): boolean {
  const current = readClientSession(place, name);
  if (current?.subagentId !== null) return true;
  const process = clientProcess(client);
  const isSameProcess = current.process === process.name;
  if (process.isShared && isSameProcess) return false;
  if (!isLive(current)) return true;
  if (process.isHeadless || process.isShared) return false;
  if (isSameProcess) return currentState(place, name) !== 'working';
  return current.process === null || !runsBelow(current.process);
}

/** The ID under which it is noted that a shared process serves somebody who is no agent. */
function strangersOn(process: string | null): string {
  return `process-${process ?? ''}`;
}

/** The session that `/clear` has just replaced, where that can be told. */
function clearedSession({ place, client }: Sender): ClientSession | undefined {
  const process = clientProcess(client);
  const beside = readClientSessions(place).filter(
    (session) => session.process === process.name && session.subagentId === null,
  );
  const cleared = beside.filter(({ endReason }) => endReason === 'clear');
  const candidates = cleared.length > 0 ? cleared : beside.filter(isLive);
  const isAlone = !process.isShared || readBinding(place.root, strangersOn(process.name)) === null;
  return candidates.length === 1 && (cleared.length > 0 || isAlone) ? candidates[0] : undefined;
}

/** What the session has from whoever started it: a place in an Agent Team, a variable, a type. */
function inherited({ place, client, event }: Sender): Candidate | null {
  const member = teammateAt(place.root, clientProcess(client).commandLine, ownPane());
  if (member) {
    const isOurs = hasState(place, member.name) || isInTeamMode(place);
    return isOurs ? { name: member.name, isSentIn: true, agentTeam: member.team } : null;
  }
  const caller = callingAgent();
  if (caller !== null) return isTeammate(caller) ? { name: caller, isSentIn: true } : null;
  const byType = teammateName(event.agentType);
  if (byType === null) return null;
  // A lead's own conversation may have an agent type too.
  const isSentIn = event.agentType.startsWith('popcorn-xp:');
  return isSentIn || hasState(place, byType) || isIndependent(place, byType)
    ? { name: byType, isSentIn }
    : null;
}

function identifyNew(sender: Sender): Identity | null {
  const { place, client, event } = sender;
  const isCleared = event.cause === 'clear';
  const cleared = isCleared ? clearedSession(sender) : undefined;
  if (cleared) {
    const agentTeam = cleared.agentTeam ?? undefined;
    return enrol(sender, { name: cleared.agent, isSentIn: cleared.team === place.team, agentTeam });
  }
  const candidate = inherited(sender);
  if (candidate && maySucceed(sender, candidate.name)) return enrol(sender, candidate);
  if (candidate || (isCleared && clientProcess(client).isShared)) {
    attempt(() => bindToNobody(place.root, event.session, { isCleared }));
  }
  return null;
}

function identifyBound(sender: Sender, name: string): Identity | null {
  const { place, event } = sender;
  const current = readClientSession(place, name);
  const isStarting = event.kind === 'start';
  const isCurrent = current?.sessionId === event.session && current.subagentId === null;
  // A conversation that was cleared or replaced may still end, or finish a turn.
  if (current && !isCurrent && !isStarting && isLive(current)) return null;
  const isSentIn = current?.team === place.team;
  const isUpToDate = isCurrent && current.process !== null && current.endedAt === null && !isStarting;
  if (isUpToDate && isSentIn) return { name, isInTeam: true };
  if (isUpToDate && !hasState(place, name)) return { name, isInTeam: false };
  return enrol(sender, { name, isSentIn, agentTeam: (isCurrent && current.agentTeam) || undefined });
}

/** A brief names its reader, which corrects whatever the session was taken for until then. */
function identifyReader(sender: Sender, name: string, takenFor: string | null): Identity | null {
  const { place, client, event } = sender;
  const current = readClientSession(place, name);
  const isBeside = current !== null && current.sessionId !== event.session && isLive(current);
  // An agent may hand its own brief to a helper.
  if (isBeside && clientProcess(client).isHeadless && !current.isHeadless) return null;
  const mistaken = takenFor === null || sameAgent(takenFor, name) ? null : readClientSession(place, takenFor);
  if (mistaken?.sessionId === event.session) attempt(() => endSession(place, mistaken));
  if (isTeammate(name)) return enrol(sender, { name, isSentIn: true });
  attempt(() => bindToNobody(place.root, event.session));
  return null;
}

/** A lead runs `session` in other agents' names, so a command names a main session only in these two cases. */
function identifyByCommand(sender: Sender, isCleared: boolean): Identity | null {
  const { place, event } = sender;
  const declared = isCleared ? nameInCommand(event, 'declares') : null;
  if (declared !== null) return enrol(sender, { name: declared, isSentIn: true });
  const joined = nameInCommand(event, 'joins');
  if (joined === null) return null;
  const current = readClientSession(place, joined);
  const isTaken = current !== null && isLive(current) && hasState(place, joined);
  return isTaken ? null : enrol(sender, { name: joined, isSentIn: false });
}

/** By its brief, else by the agent that the session is bound to, else by what it inherited. */
export function identifyMainSession(sender: Sender): Identity | null {
  const { place, event } = sender;
  const known = readBinding(place.root, event.session);
  const reader = event.prompt === '' ? null : readerOf(event.prompt);
  if (reader?.team === place.team) return identifyReader(sender, reader.agent, known?.agent ?? null);
  const boundTo = teammateName(known?.agent);
  if (boundTo !== null) return identifyBound(sender, boundTo);
  const identity =
    (known === null ? identifyNew(sender) : null) ?? identifyByCommand(sender, known?.isCleared === true);
  if (identity === null && event.kind === 'prompt') {
    const { name, isShared } = clientProcess(sender.client);
    if (isShared) attempt(() => bindToNobody(place.root, strangersOn(name)));
  }
  return identity;
}
