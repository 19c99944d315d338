import { memo } from '../../platform/memo.ts';
import { teamFolder } from '../../platform/project.ts';
import type { BlocksDoc } from '../../files/reading/blocks.ts';
import { fileOf, filesOf, filesByPath, type Files, type ReadFile } from '../../files/reading/files.ts';
import type { FileKind } from '../../files/reading/kind.ts';
import { shellWord } from '../../platform/words.ts';
import { agentName, sameAgent } from '../names.ts';
import { agentTeamOf } from '../teams/roster.ts';
import { COMMAND, EDIT_HISTORY, EDIT_LOG, FILES, VERIFICATION } from './files.ts';
import { chatOf, type ChatMessage } from './formats/chat.ts';
import { NO_EDITS, type EditLog } from './formats/edits.ts';
import { eventsNamed, eventsOf, seatEvents, type SessionEvent } from './formats/events.ts';
import type { Verification } from './formats/json.ts';
import { EMPTY_LEDGER, ledgerOf, type Ledger } from './formats/ledger.ts';
import { EMPTY_LOG, logOf, type Log } from './formats/log.ts';
import { goalIn, saysFinished, type Goal } from './formats/notes.ts';
import type { Advice } from './rules/advice.ts';
import { adviceOf } from './rules/dated-advice.ts';
import { declaredOf } from './rules/declared.ts';
import { datedLog, type DatedLogEntry } from './rules/log-times.ts';
import { drivesOf, type Drive } from './rules/rotation.ts';
import { tasksById, tasksOf, type Task } from './rules/tasks.ts';
import { teammatesOf, type Teammate } from './rules/teammates.ts';
import { boardTaskId } from './task-id.ts';

export const MODES = ['subagent', 'team'] as const;
export type Mode = (typeof MODES)[number];

const NO_EVENTS: readonly SessionEvent[] = [];

/**
 * One team's files, understood. Each part is worked out when it is first asked for, and again only
 * when a file behind it has changed, so a command pays only for the parts that it uses.
 */
export class Session {
  readonly files: Files;
  readonly team: string;

  constructor(files: Files, team: string) {
    this.files = files;
    this.team = team;
  }

  get folder(): string {
    return teamFolder(this.team);
  }

  /** What an agent types before a subcommand. A recording may not hold it, and then it is the wrapper's path. */
  get command(): string {
    return fileOf(this.files, COMMAND)?.doc || shellWord(`${this.folder}/session`);
  }

  get goal(): Goal | null {
    return goalIn(fileOf(this.files, FILES.goal)?.doc ?? '');
  }

  get verification(): Verification | null {
    return fileOf(this.files, VERIFICATION)?.doc?.value ?? null;
  }

  get mode(): Mode {
    return fileOf(this.files, FILES.mode)?.doc?.trim().toLowerCase() === 'team' ? 'team' : 'subagent';
  }

  /** Whether agents are to be told that popcorn commits for them. What it really does, the state folder decides. */
  get commitsOnApproval(): boolean {
    return fileOf(this.files, FILES.worktree)?.doc?.value?.isOwn === true;
  }

  get isClosed(): boolean {
    // In a folder that cannot be entered every file has a fault, whether it exists or not.
    return fileOf(this.files, FILES.closed)?.fault === null;
  }

  /** An old session has no close, and says in its own words that it is over. Work done with the script since outweighs that. */
  get saysItIsFinished(): boolean {
    const log = fileOf(this.files, FILES.log)?.doc;
    const lock = fileOf(this.files, FILES.oldLock)?.doc ?? '';
    return this.events.length === 0 && saysFinished(lock, log?.open.at(-1)?.heading ?? '');
  }

  get isShuttingDown(): boolean {
    return fileOf(this.files, FILES.shutdown)?.fault === null;
  }

  /** Since when the lead has held the team. */
  get pausedAt(): number | null {
    const marker = fileOf(this.files, FILES.paused);
    return marker?.fault === null && !this.isClosed ? marker.at : null;
  }

  get retrosRequestedAt(): number | null {
    const marker = fileOf(this.files, FILES.retroRequested);
    return marker?.fault === null ? marker.at : null;
  }

  get events(): readonly SessionEvent[] {
    const doc = fileOf(this.files, FILES.events)?.doc;
    return doc ? eventsOf(doc) : NO_EVENTS;
  }

  get ledger(): Ledger {
    const doc = fileOf(this.files, FILES.ledger)?.doc;
    return doc ? ledgerOf(doc) : EMPTY_LEDGER;
  }

  /** Why ADVICE.md cannot be read. Nobody can then say that nothing blocks. */
  get ledgerFault(): string | null {
    return fileOf(this.files, FILES.ledger)?.fault ?? null;
  }

  get advice(): readonly Advice[] {
    const file = fileOf(this.files, FILES.ledger);
    return adviceOf(this.ledger, this.events, file?.at ?? null, file?.doc?.open.at(-1)?.line ?? 0);
  }

  get log(): Log {
    const doc = fileOf(this.files, FILES.log)?.doc;
    return doc ? logOf(doc) : EMPTY_LOG;
  }

  get logEntries(): readonly DatedLogEntry[] {
    return datedLog(this.log, this.events, this.teammates, fileOf(this.files, FILES.log)?.at ?? null);
  }

  get tasks(): readonly Task[] {
    const agentTeam = this.mode === 'team' ? agentTeamOf(this.files) : null;
    return tasksOf(
      filesOf(this.files, FILES.metas),
      this.log.headers,
      this.log.milestones,
      seatEvents(this.events),
      declaredOf(filesOf(this.files, FILES.states)),
      agentTeam,
      this.saysItIsFinished,
    );
  }

  get teammates(): readonly Teammate[] {
    return teammatesOf(
      declaredOf(filesOf(this.files, FILES.states)),
      this.tasks,
      eventsNamed(this.events, 'task_claim'),
      eventsNamed(this.events, 'state'),
    );
  }

  get drives(): readonly Drive[] {
    return drivesOf(this.tasks, this.log.headers, this.log.milestones, seatEvents(this.events));
  }

  /** The task being driven, else any that has begun. */
  get currentTask(): Task | null {
    const begun = this.tasks.filter(({ status }) => status === 'in_progress');
    const lastDriven = this.drives.findLast(({ task }) =>
      begun.some(({ id, driver }) => id === task && driver !== null),
    );
    return begun.find(({ id }) => id === lastDriven?.task) ?? begun[0] ?? null;
  }

  get driverLock(): { readonly task: string | null; readonly agent: string | null } | null {
    const file = fileOf(this.files, FILES.driverLock);
    const lock = file?.doc?.value;
    return file
      ? { task: boardTaskId(lock?.task_id ?? ''), agent: agentName(lock?.agent ?? '') || null }
      : null;
  }

  get editLog(): EditLog {
    return editLogOf(this.files);
  }

  task(id: string | null): Task | undefined {
    return tasksById(this.tasks).get(id);
  }

  teammate(name: string | null): Teammate | undefined {
    return this.teammates.find((each) => sameAgent(each.name, name));
  }

  chatFile(task: string | null): ReadFile<BlocksDoc> | undefined {
    return filesByPath(this.files, FILES.chats).get(`${this.folder}/tasks/${task ?? ''}/back-forth.md`);
  }

  chat(task: string | null): readonly ChatMessage[] {
    const doc = this.chatFile(task)?.doc;
    return doc ? chatOf(doc) : [];
  }

  /** The file of a kind that is kept for each agent, such as its retro. */
  fileFor<Doc>(kind: FileKind<Doc>, agent: string): ReadFile<Doc> | undefined {
    const own = filesOf(this.files, kind).filter(({ key }) => sameAgent(agentName(key), agent));
    // A name typed in two ways may have left two files.
    return own.sort((a, b) => b.at - a.at)[0];
  }
}

export const sessionOf = memo((files: Files): Session | null =>
  files.team === null ? null : new Session(files, files.team),
);

/** The edit log. The one in the sessions folder belongs to whichever team is active, or to agents in no team. */
export function editLogOf(files: Files): EditLog {
  const active = fileOf(files, FILES.activeTeam)?.doc?.trim().normalize() ?? '';
  const hasHistory = filesOf(files, FILES.edits).some(({ path }) => path.endsWith(`/${EDIT_HISTORY}`));
  const isOurs = (active === '' && !hasHistory) || files.team === null || active === files.team.normalize();
  const logs = filesOf(files, FILES.edits).filter(
    ({ path, doc }) => doc !== null && (isOurs || path !== EDIT_LOG),
  );
  const written = logs.filter(({ doc }) => doc?.lines !== 0 || doc.last !== null);
  return (written.length > 0 ? written : logs).toSorted((a, b) => b.at - a.at)[0]?.doc ?? NO_EDITS;
}
