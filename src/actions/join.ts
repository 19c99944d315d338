import { findAgent, knownAgent, type Board } from '../board/board.ts';
import { POPCORN } from '../protocols/messages/messages.ts';
import { agentKey, isTeammate, LEAD, sameAgent, UNKNOWN } from '../protocols/names.ts';
import { editsOf } from '../protocols/pairing/formats/edits.ts';
import { editLogOf } from '../protocols/pairing/session.ts';
import { holdsAbove } from '../protocols/holds/by-folder.ts';
import { groupBy } from '../platform/lists.ts';
import { covers } from '../protocols/holds/scope.ts';
import { appendToRegistry, registryOf } from '../protocols/holds/registry.ts';
import { Refusal } from '../platform/errors.ts';
import { checkRoomFor } from '../platform/limits.ts';
import type { Place } from '../files/reading/load.ts';
import { duration, MINUTE } from '../platform/time.ts';
import { listed, shellWord } from '../platform/words.ts';
import { changeHolds } from './holds.ts';

/** An identity that a new session has grounds to take up. */
export interface Candidate {
  readonly name: string;
  readonly evidence: string;
}

/** The uncommitted paths by who left them: their last editor, else whoever holds or last held them. */
function pathsByOwner(board: Board, uncommitted: readonly string[]): Map<string, string[]> {
  const edits = editsOf(editLogOf(board.files)).filter(({ isEdit, agent }) => isEdit && isTeammate(agent));
  const editors = new Map(edits.map(({ path, agent }) => [path, agent]));
  const holds = [...registryOf(board.files).pastHolds, ...board.holds];
  const places = new Map(holds.map((hold, place) => [hold, place]));
  const lastHolder = (path: string): string | undefined =>
    holdsAbove(holds, path)
      .sort((a, b) => (places.get(a) ?? 0) - (places.get(b) ?? 0))
      .findLast(({ scope }) => covers(scope, path))?.agent;
  return groupBy(uncommitted, (path) => agentKey(editors.get(path) ?? lastHolder(path) ?? ''));
}

function someOf(paths: readonly string[]): string {
  return listed(paths.length > 4 ? [...paths.slice(0, 3), `${paths.length - 3} more`] : paths);
}

export function adoptionCandidates(board: Board, uncommitted: readonly string[]): Candidate[] {
  const owned = pathsByOwner(board, uncommitted);
  return board.agents.flatMap(({ name, task, isOff }) => {
    const paths = owned.get(agentKey(name));
    const seatedOn = !isOff && board.session?.task(task)?.status === 'in_progress' ? task : null;
    const unfinished =
      seatedOn ?? board.holds.find((hold) => hold.task !== null && sameAgent(hold.agent, name))?.task;
    const evidence = [
      ...(paths ? [`uncommitted changes to ${someOf(paths)}`] : []),
      ...(unfinished ? [`unfinished task ${unfinished}`] : []),
    ];
    return evidence.length > 0 ? [{ name, evidence: evidence.join('; ') }] : [];
  });
}

export function register(place: Place, name: string, role: string | null): Promise<void> {
  return changeHolds(place, (board, batch) => {
    if ([LEAD, UNKNOWN, POPCORN].includes(agentKey(name))) {
      throw new Refusal(`${name} is not a name that an agent can take.`);
    }
    // A name that is only on a roster or a mailbox is waiting for its agent.
    if (findAgent(board, name)?.lastHeartbeat) {
      throw new Refusal(
        `The name ${name} is taken. Choose another, or take it up with --adopt ${shellWord(name)}.`,
      );
    }
    checkRoomFor('agents', board.agents.length);
    appendToRegistry(batch, place.team, { type: 'join', agent: name, role });
  });
}

export function adopt(
  place: Place,
  typed: string,
  role: string | null,
  uncommitted: readonly string[],
): Promise<Candidate> {
  return changeHolds(place, (board, batch) => {
    const { name, lastHeartbeat } = knownAgent(board, typed);
    const silence = board.now - (lastHeartbeat?.at ?? 0);
    if (silence < board.thresholds.idleMinutes * MINUTE) {
      throw new Refusal(
        `${name} is active: it was heard from ${duration(silence)} ago. Register another name.`,
      );
    }
    const candidate = adoptionCandidates(board, uncommitted).find((each) => sameAgent(each.name, name));
    if (!candidate) {
      throw new Refusal(
        `Nothing shows that you continue ${name}'s work: it has no uncommitted changes and no unfinished task. Register a new name.`,
      );
    }
    appendToRegistry(batch, place.team, { type: 'adopt', agent: name, role, evidence: candidate.evidence });
    return candidate;
  });
}
