import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { explanationCommand, holdsOf } from '../board/holds.ts';
import { OUTBOXES } from '../protocols/mail/outbox.ts';
import { isTeammate, LEAD, UNKNOWN } from '../protocols/names.ts';
import { EDIT_LOG, FILES, SEAT_KINDS } from '../protocols/pairing/files.ts';
import { editLine, editsOf } from '../protocols/pairing/formats/edits.ts';
import { hideFromGit } from '../protocols/pairing/operations/init.ts';
import { isWorking } from '../protocols/pairing/rules/declared.ts';
import { editsSinceCheckpoint } from '../protocols/pairing/rules/due.ts';
import { isSessionFile } from '../protocols/pairing/rules/needs.ts';
import { editLogOf, sessionOf } from '../protocols/pairing/session.ts';
import { groundOf } from '../protocols/holds/incursions.ts';
import { REGISTRY } from '../protocols/holds/registry.ts';
import { Batch } from '../files/batch.ts';
import { KB } from '../platform/limits.ts';
import { isInside, projectPath } from '../platform/project.ts';
import type { Files } from '../files/reading/files.ts';
import type { FileKind } from '../files/reading/kind.ts';
import { loadFiles } from '../files/reading/load.ts';
import { shellWord } from '../platform/words.ts';
import type { HookCall } from './call.ts';
import { editRefusal } from './edit-guard.ts';
import type { Reply } from './reply.ts';

const EDITS_BEFORE_CHECKPOINT = 3;
/** A hundred lines or so: enough for the last editor of a file, at a cost that does not grow with the log. */
const TAIL = 12 * KB;
const EDIT_KINDS = [FILES.edits, FILES.activeTeam, FILES.checkpointCursor];

/** The project's files that the call edits. Session files and anything outside the project are exempt. */
export function guardedPaths({ event, project }: HookCall, files: readonly string[]): string[] {
  const cwd = event.cwd || project.checkout;
  return files.flatMap((file) => {
    const absolute = resolve(cwd, file);
    // A client in a container names the project by a path that does not exist here.
    const path =
      projectPath(project, absolute) ??
      (!existsSync(cwd) && isInside(cwd, absolute) ? relative(cwd, absolute) : null);
    return path === null || isSessionFile(path) ? [] : [path];
  });
}

function look({ place }: HookCall, kinds: readonly FileKind[]): Files {
  return loadFiles(place, kinds, { tailBytes: TAIL, moveBookmarks: true });
}

/** The agent who edited the file last, if that is another one and it is still at work. */
function softLock(files: Files, agent: string | null, path: string): string | null {
  const last = editsOf(editLogOf(files)).findLast((edit) => edit.isEdit && edit.path === path)?.agent ?? null;
  const teammate = sessionOf(files)?.teammate(last);
  return isTeammate(last) && last !== agent && (!teammate || isWorking(teammate)) ? last : null;
}

function uncheckpointed(files: Files, { agent, team }: HookCall): number {
  const session = team && sessionOf(files);
  return session ? editsSinceCheckpoint(session).filter((edit) => edit.agent === agent).length : 0;
}

function checkpointReminder(files: Files, agent: string | null, edits: number): string {
  const command = `${sessionOf(files)?.command ?? ''} log ${shellWord(`${agent ?? ''}: what changed`)}`;
  return `popcorn: you have made ${edits} edits without a checkpoint, and your navigator cannot follow. Run: ${command}`;
}

async function groundWarnings(call: HookCall, files: Files, paths: readonly string[]): Promise<string[]> {
  const agent = call.agent ?? UNKNOWN;
  const warnings: string[] = [];
  for (const path of paths.slice(0, 5)) {
    const hold = groundOf({ agent, path, at: Date.now() }, holdsOf(files));
    if (!hold) continue;
    const said = (await import('./last-words.ts')).lastWords(call.place, hold.agent);
    warnings.push(
      `popcorn: ${path} is on ${hold.agent}'s ground (${hold.source} of ${hold.scope}). ${said} Explain your edit with: ${explanationCommand(call.agent ?? 'NAME', hold.agent)}`,
    );
  }
  return warnings;
}

export async function beforeEdit(call: HookCall, paths: readonly string[]): Promise<Reply> {
  const { agent, team } = call;
  const files = look(call, [...SEAT_KINDS, ...EDIT_KINDS, REGISTRY, OUTBOXES]);
  const session = team && sessionOf(files);
  if (session && agent !== null && editRefusal(session, agent, paths) !== null) {
    // Where tasks have no meta.json, only LOG.md tells that another driver has finished.
    const fuller = sessionOf(look(call, [...SEAT_KINDS, FILES.log, FILES.events]));
    const block = fuller && editRefusal(fuller, agent, paths);
    if (block) return { block };
  }
  const softLocks = paths.flatMap((path) => {
    const other = agent === null ? null : softLock(files, agent, path);
    return other === null
      ? []
      : `popcorn: soft lock: ${other} edited ${path} last. Read it afresh, and keep their change.`;
  });
  const edits = uncheckpointed(files, call);
  const reminder = edits >= EDITS_BEFORE_CHECKPOINT ? [checkpointReminder(files, agent, edits)] : [];
  return { context: [...(await groundWarnings(call, files, paths)), ...softLocks, ...reminder] };
}

/** Logs the edits, and gives the reminder when they are the third without a checkpoint. */
export function afterEdit(call: HookCall, paths: readonly string[]): string[] {
  const { agent, event, place } = call;
  const files = look(call, [FILES.mode, FILES.states, ...EDIT_KINDS]);
  const editor = agent ?? (event.agent_id === '' ? LEAD : UNKNOWN);
  const batch = new Batch(place.root);
  if (place.team === null) hideFromGit(batch);
  for (const path of paths) {
    batch.append(EDIT_LOG, editLine(Date.now(), editor, path, softLock(files, agent, path)));
  }
  batch.commit();
  const before = uncheckpointed(files, call);
  const crosses =
    call.team !== null &&
    before < EDITS_BEFORE_CHECKPOINT &&
    before + paths.length >= EDITS_BEFORE_CHECKPOINT;
  return crosses ? [checkpointReminder(files, agent, before + paths.length)] : [];
}
