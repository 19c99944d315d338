import * as z from 'zod/mini';
import { Batch } from '../files/batch.ts';
import type { Files } from '../files/reading/files.ts';
import { openFiles } from '../files/reading/load.ts';
import { KB } from '../platform/limits.ts';
import { reservedPathWarnings } from './reserved-paths.ts';
import { agentKey, isTeammate, LEAD, sameAgent, UNKNOWN } from '../protocols/names.ts';
import { editLine, editsOf } from '../protocols/pairing/formats/edits.ts';
import { hideFromGit } from '../protocols/pairing/operations/init.ts';
import { readSession } from '../protocols/pairing/operations/team-write.ts';
import { isWorking } from '../protocols/pairing/rules/declared.ts';
import { editsSinceCheckpoint } from '../protocols/pairing/rules/due.ts';
import { beforeReadyNotice } from '../protocols/pairing/rules/edit-needs.ts';
import { editLogOf, sessionOf } from '../protocols/pairing/session.ts';
import type { HookCall } from './call.ts';
import { editRefusal } from './edit-guard.ts';
import { pathKeyIn } from './edited-paths.ts';
import type { Reply } from './reply.ts';
import { editLogPath } from '../protocols/pairing/edit-log.ts';
import { isFinished } from '../protocols/pairing/rules/tasks.ts';
import { Memory } from './memory.ts';
import { teamsBeside } from '../protocols/pairing/which-team.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import { listed } from '../platform/words.ts';

const EDITS_BEFORE_CHECKPOINT = 3;
/** A hundred lines or so: enough for the last editor of a file, at a cost that does not grow with the log. */
const TAIL = 12 * KB;
const READING = { tailBytes: TAIL, moveBookmarks: true };

function look({ place: { root, team } }: HookCall): Files {
  return team === null ? openFiles({ root, team }, [], READING) : readSession({ root, team }, READING).files;
}

/** How many tool calls an agent has edited with since its checkpoint. The edit log has a line for each file. */
const editCalls = new Memory('edit-calls', { calls: z.int() });

/** The agent who edited the file last, if that is another one and it is still at work on the same task. */
function softLock(files: Files, agent: string | null, path: string): string | null {
  const last = editsOf(editLogOf(files)).findLast((edit) => edit.isEdit && edit.path === path);
  if (!last || !isTeammate(last.agent) || sameAgent(last.agent, agent)) return null;
  const session = sessionOf(files);
  const teammate = session?.teammate(last.agent);
  if (!session || !teammate) return last.agent;
  const drive = session.drives.findLast(({ driver }) => sameAgent(driver, last.agent));
  const hasRotated = teammate.role !== 'driver' && isFinished(session.task(drive?.task ?? null)?.status);
  return isWorking(teammate) && !hasRotated ? last.agent : null;
}

function uncheckpointed(files: Files, { agent, team }: HookCall): number {
  const session = team && sessionOf(files);
  return session ? editsSinceCheckpoint(session).filter((edit) => sameAgent(edit.agent, agent)).length : 0;
}

const CHECKPOINT_REMINDER = `popcorn: that is ${EDITS_BEFORE_CHECKPOINT} edits without a checkpoint. Only if you are still far from submitting, show your navigator the code so far: pair log "where it stands"`;

async function holdWarnings(
  { place, agent }: HookCall,
  files: Files,
  paths: readonly string[],
): Promise<string[]> {
  const warnings = reservedPathWarnings(place.root, sessionOf(files), agent, paths);
  if (warnings.length === 0) return [];
  const { lastWords } = await import('./last-words.ts');
  return warnings.map(({ owner, text }) => `${text}\n${lastWords(place, owner)}`);
}

export async function beforeEdit(call: HookCall, paths: readonly string[]): Promise<Reply> {
  const { agent, team } = call;
  const files = look(call);
  const session = team && sessionOf(files);
  const block =
    session && agent !== null ? editRefusal(session, agent, paths, pathKeyIn(call.place.root)) : null;
  if (block !== null) return { block };
  const softLocks = paths.flatMap((path) => {
    const other = agent === null ? null : softLock(files, agent, path);
    return other === null
      ? []
      : `popcorn: soft lock: ${other} edited ${path} last. Read it afresh, and keep their change.`;
  });
  const edits = uncheckpointed(files, call);
  const early = session && agent !== null && edits === 0 ? beforeReadyNotice(session, agent) : null;
  const warnings = await holdWarnings(call, files, paths);
  return { context: [...warnings, ...softLocks, ...(early === null ? [] : [`popcorn: ${early}`])] };
}

/** Tells a teammate that the file which it is about to read may be in the middle of another's change. */
export function beforeRead(call: HookCall, paths: readonly string[]): Reply {
  const files = look(call);
  const context = paths.flatMap((path) => {
    const other = softLock(files, call.agent, path);
    return other === null ? [] : `popcorn: ${other} edited ${path} last, and is still at work.`;
  });
  return { context };
}

function editedPaths(files: Files): string[] {
  return editsOf(editLogOf(files)).flatMap(({ isEdit, path }) => (isEdit ? path : []));
}

/** At a team's first edit of a file that another team has edited lately. */
function overlapNotices(team: Team, files: Files, paths: readonly string[]): string[] {
  return teamsBeside(team).flatMap((other) => {
    const [ours, theirs] = [editedPaths(files), editedPaths(readSession(other, { tailBytes: TAIL }).files)];
    const shared = paths.filter((path) => theirs.includes(path) && !ours.includes(path));
    if (shared.length === 0) return [];
    return `popcorn: team ${other.team} is changing ${listed(shared)} too, on another branch. Keep your change there small, so that both merge.`;
  });
}

/** Logs the edits, and gives the reminder when they are the third without a checkpoint. */
export function afterEdit(call: HookCall, paths: readonly string[]): string[] {
  const { agent, event, place } = call;
  const files = look(call);
  const editor = agent ?? (event.subagent === '' ? LEAD : UNKNOWN);
  // Files are read when they are first asked for, so this comes before the write.
  const isFirst = uncheckpointed(files, call) === 0;
  const notices = call.team === null ? [] : overlapNotices(call.team, files, paths);
  const batch = new Batch(place.root);
  if (place.team === null) hideFromGit(batch);
  for (const path of paths) {
    batch.append(editLogPath(place), editLine(Date.now(), editor, path, softLock(files, agent, path)));
  }
  batch.commit();
  if (call.team === null || agent === null) return [];
  const calls = 1 + (isFirst ? 0 : (editCalls.read(place, agentKey(agent))?.calls ?? 0));
  editCalls.write(place, agentKey(agent), { calls });
  return calls === EDITS_BEFORE_CHECKPOINT ? [...notices, CHECKPOINT_REMINDER] : notices;
}
