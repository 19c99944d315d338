import * as z from 'zod/mini';
import { KB } from '../../platform/limits.ts';
import { SESSIONS_FOLDER } from '../../platform/project.ts';
import { blocksFormat } from '../../files/reading/blocks.ts';
import { fileKind, type FileKind } from '../../files/reading/kind.ts';
import { recordsFormat } from '../../files/reading/records.ts';
import { jsonFormat, textFormat } from '../../files/reading/whole-formats.ts';
import { editLogFormat, WINDOW } from './formats/edits.ts';
import {
  agentStateSchema,
  driverLockSchema,
  eventSchema,
  taskMetaSchema,
  uncommittedSchema,
  verificationSchema,
} from './formats/json.ts';
import { ledgerOf } from './formats/ledger.ts';
import { givenSchema } from './formats/given.ts';

export const EDIT_LOG = `${SESSIONS_FOLDER}/context-store.log`;
/** In a closed team's folder: what the edit log held. */
export const EDIT_HISTORY = 'edit-history.log';
export const ACTIVE_TEAM = `${SESSIONS_FOLDER}/.active-team`;
/** The teams in the project, as a virtual file. */
export const TEAMS_PATH = '@teams';

export const GIVEN_FOLDER = '.given';

const text = (pattern: string): FileKind<string> => fileKind(pattern, textFormat);

/** Every file of a Popcorn XP session. */
export const FILES = {
  mode: text('{team}/.runtime-mode'),
  closed: text('{team}/.closed.json'),
  goal: text('{team}/GOAL.md'),
  /** Sessions from before the script said here who drove, and whether they were done. */
  oldLock: text('{team}/LOCK.md'),
  log: fileKind('{team}/LOG.md', blocksFormat),
  ledger: fileKind('{team}/ADVICE.md', { ...blocksFormat, problems: (doc) => ledgerOf(doc).problems }),
  events: fileKind('{team}/events.jsonl', recordsFormat(eventSchema)),
  // The reference hooks write the first, and the protocol's text names the second. Closing makes the third.
  edits: fileKind(
    ['{home}/context-store.log', '{team}/context-store.log', `{team}/${EDIT_HISTORY}`],
    editLogFormat,
    { bytes: 128 * KB, lines: WINDOW, bookmark: 'edit-log-offset.json' },
  ),
  states: fileKind('{team}/agent-state/*.json', jsonFormat(agentStateSchema)),
  metas: fileKind('{team}/tasks/*/meta.json', jsonFormat(taskMetaSchema)),
  chats: fileKind('{team}/tasks/*/back-forth.md', blocksFormat),
  driverLock: fileKind('{team}/.active-driver.json', jsonFormat(driverLockSchema)),
  readies: text('{team}/navigator-ready-*.md'),
  snapshots: text('{team}/snapshot-*.md'),
  handoffs: text('{team}/handoff-*.md'),
  retros: text('{team}/.retro-*.md'),
  retroFile: text('{team}/RETRO.md'),
  retroRequested: text('{team}/.retro-requested'),
  paused: text('{team}/.paused'),
  shutdown: text('{team}/.shutdown'),
  compactPending: text('{team}/.compact-pending-*.json'),
  compactStop: text('{team}/.compact-stop-*.json'),
  // The reference script moves the first only in team mode. The second is ours, for subagent mode.
  checkpointCursor: fileKind(['{team}/.checkpoint-cursor', '{team}/.checkpoint-cursor-subagent'], textFormat),
  reviewCursors: text('{team}/.review-cursor-*'),
  activeTeam: text(ACTIVE_TEAM),
  given: fileKind(`{team}/${GIVEN_FOLDER}/*.json`, jsonFormat(givenSchema)),
  worktree: fileKind(
    '{team}/.worktree.json',
    jsonFormat(z.lazy(() => z.object({ isOwn: z.optional(z.boolean()) }))),
  ),
} as const;

export const PAIRING_KINDS: readonly FileKind[] = Object.values(FILES);

/** The files that decide whether anything blocks completion. */
export const GATE_KINDS: readonly FileKind[] = [FILES.ledger, FILES.events];

// What a session knows from outside the project, as virtual files.

export const COMMAND_PATH = '@session-command';
export const COMMAND = text(COMMAND_PATH);
export const VERIFICATION_PATH = '@verification';
export const VERIFICATION = fileKind(VERIFICATION_PATH, jsonFormat(verificationSchema));
export const UNCOMMITTED_PATH = '@uncommitted';
export const UNCOMMITTED = fileKind(UNCOMMITTED_PATH, jsonFormat(z.nullable(uncommittedSchema)));
export const OUTSIDE_KINDS: readonly FileKind[] = [COMMAND, VERIFICATION, UNCOMMITTED];
