import { attempt, Refusal } from '../../../platform/errors.ts';
import { Batch } from '../../../files/batch.ts';
import { snapshotAfterWrite } from '../../code/requests.ts';
import { checkRoomFor } from '../../../platform/limits.ts';
import { escapeText } from '../../../files/reading/escaping.ts';
import { virtualWrite } from '../../../files/reading/change.ts';
import { filesOf, filesByPath, readChanges } from '../../../files/reading/files.ts';
import { openFiles, type LoadOptions } from '../../../files/reading/load.ts';
import { isoSeconds } from '../../../platform/time.ts';
import { jsonLine, jsonText } from '../../../platform/validate.ts';
import { sameAgent } from '../../names.ts';
import { AGENT_TEAM_PATH } from '../../teams/roster.ts';
import { COMMAND_PATH, FILES, PAIRING_KINDS, UNCOMMITTED_PATH, VERIFICATION_PATH } from '../files.ts';
import type { TaskMeta } from '../formats/json.ts';
import { headerText } from '../formats/log.ts';
import { ownUpdateOf } from '../rules/declared.ts';
import { sameSeat } from '../rules/tasks.ts';
import { Session } from '../session.ts';
import { diskTaskId } from '../task-id.ts';
import type { Team } from '../teams.ts';
import { verificationOf } from '../verification/status.ts';
import { carryOverLog, paddedHeader, rewriteHeader } from './log-header.ts';
import { withTeamLock } from './team-lock.ts';
import { sessionCommand } from './wrapper.ts';

type Fields = Record<string, unknown>;

export const NO_READY = {
  navigator_ready: false,
  navigator_artifact_kind: '',
  navigator_artifact_status: '',
};
export const NO_WORK = { task_id: '', blocked_on: '', next_action: '', ...NO_READY, write_set: [] };

const NEW_META = {
  status: 'open',
  driver: '',
  navigator: '',
  advisor: '',
  advisor_session_default: true,
  cursors: {},
  revision: 0,
  lease_holder: '',
  lease_epoch: 0,
};

/** The writes of one operation, in the reference script's formats. They land together or not at all. */
export class TeamWrite {
  readonly session: Session;
  readonly batch: Batch;
  /** Who acts, when that is not the agent whom the operation names. */
  readonly by: string | null;
  readonly now = Date.now();
  /** The events of this write so far. */
  readonly written: { readonly event: string; readonly payload: Fields }[];
  readonly #json: Map<string, Fields>;

  constructor(session: Session, batch: Batch, by: string | null, partOf?: TeamWrite) {
    this.written = partOf?.written ?? [];
    this.#json = partOf ? partOf.#json : new Map<string, Fields>();
    this.session = session;
    this.batch = batch;
    this.by = by;
  }

  /** The same write, for a part of it that someone else answers for. */
  inTheNameOf(by: string): TeamWrite {
    return new TeamWrite(this.session, this.batch, by, this);
  }

  /** The session as it will be once the states and tasks set so far are written. */
  get sessionSoFar(): Session {
    const changes = [...this.#json].map(([path, fields]) => virtualWrite(path, jsonText(fields)));
    return new Session(readChanges(this.session.files, changes), this.session.team);
  }

  path(name: string): string {
    return `${this.session.folder}/${name}`;
  }

  event(event: string, payload: Fields): void {
    const record = {
      event,
      team: this.session.team,
      recorded_at: isoSeconds(this.now),
      payload: { ...payload, ...(this.by !== null && { by: this.by }) },
    };
    this.written.push(record);
    this.batch.append(this.path('events.jsonl'), jsonLine(record));
  }

  logEntry(heading: string, text: string): void {
    this.batch.append(this.path('LOG.md'), `\n### ${heading}\n${escapeText(text)}\n`);
  }

  appendHeader(header: string): void {
    const isFirstLine = filesByPath(this.session.files, FILES.log).size === 0;
    this.batch.append(this.path('LOG.md'), `${isFirstLine ? '' : '\n'}${paddedHeader(header)}\n`);
  }

  /** Makes the task's header in LOG.md name these seats. A header that also holds a title is left as it is. */
  seatHeader(task: string, driver: string | null, navigator: string | null): void {
    const header = headerText(task, driver, navigator);
    const last = this.session.log.headers.findLast(({ typed }) => diskTaskId(typed) === task);
    if (last?.hasSeats && sameSeat(last.driver, driver) && sameSeat(last.navigator, navigator)) return;
    const isRewritten =
      last?.hasSeats &&
      last.title === null &&
      rewriteHeader(this.batch, this.session.folder, last.line, header);
    if (!isRewritten) this.appendHeader(header);
  }

  /** The task's `meta.json`, or null when it has none. */
  findMeta(task: string): TaskMeta | null {
    const file = filesByPath(this.session.files, FILES.metas).get(this.path(`tasks/${task}/meta.json`));
    if (file && !file.doc?.value) {
      throw new Refusal(`${file.path} cannot be read. Repair it with popcorn doctor --fix.`);
    }
    return file?.doc?.value ?? null;
  }

  meta(task: string): TaskMeta {
    const meta = this.findMeta(task);
    if (meta) return meta;
    throw new Refusal(`There is no task ${task}. Create it with: ${this.session.command} task-init ${task}`);
  }

  setMeta(task: string, fields: Fields): void {
    const path = this.path(`tasks/${task}/meta.json`);
    const doc = filesByPath(this.session.files, FILES.metas).get(path)?.doc;
    this.#merge(
      path,
      doc?.value ? doc.text : null,
      { task_id: task, ...NEW_META },
      { ...fields, updated_at: isoSeconds(this.now) },
    );
  }

  setState(agent: string, fields: Fields): void {
    const file = this.session.fileFor(FILES.states, agent);
    if (!file) checkRoomFor('agents', filesOf(this.session.files, FILES.states).length);
    const now = isoSeconds(this.now);
    const isOwn = sameAgent(this.by ?? agent, agent);
    const state = file?.doc?.value;
    const author = isOwn
      ? { updated_by: agent, updated_by_at: undefined, own_update_at: undefined }
      : {
          updated_by: this.by,
          updated_by_at: now,
          own_update_at: (state && ownUpdateOf(agent, state)) || undefined,
        };
    const path = file?.path ?? this.path(`agent-state/${agent}.json`);
    this.#merge(
      path,
      state ? file.doc.text : null,
      { agent, role: '', phase: '', ...NO_WORK },
      { ...fields, updated_at: now, ...author },
    );
  }

  /** Keeps the keys that other tools have put in the file. */
  #merge(path: string, text: string | null, defaults: Fields, fields: Fields): void {
    const before = this.#json.get(path) ?? {
      ...defaults,
      ...(text === null ? {} : (JSON.parse(text) as Fields)),
    };
    const merged = { ...before, ...fields };
    const content = attempt(() => jsonText(merged));
    if (content === undefined) {
      throw new Refusal(
        `Cannot write ${path}: its JSON is nested too deeply. Remove the file, and try again.`,
      );
    }
    this.#json.set(path, merged);
    this.batch.replace(path, content);
  }
}

/** A team, and who is acting on it when that is not the agent whom an operation names. */
export interface Actor extends Team {
  readonly by?: string | null;
  /** The worktree in which the caller works, when that may not be the project's root. */
  readonly checkout?: string;
}

export interface Access extends LoadOptions {
  /** It changes a `meta.json`, and so takes the reference script's lock too. */
  readonly changesSeats?: boolean;
  readonly evenIfClosed?: boolean;
}

/** A team's session. Each kind of file is read when a rule first asks for it. */
export function readSession(team: Team, options?: LoadOptions): Session {
  const files = openFiles(team, PAIRING_KINDS, options, {
    [COMMAND_PATH]: () => sessionCommand(team),
    // This looks at all of the project's code, when a verification has passed.
    [VERIFICATION_PATH]: () => JSON.stringify(verificationOf(team)),
    // Only the board follows Claude Code's own task list, and the state of git.
    [AGENT_TEAM_PATH]: () => 'null',
    [UNCOMMITTED_PATH]: () => 'null',
  });
  return new Session(files, team.team);
}

/** Reads, decides and writes as one step under the team's lock. When `change` throws, nothing is written. */
export async function changeTeam<Result>(
  actor: Actor,
  access: Access,
  change: (write: TeamWrite) => Result,
): Promise<Result> {
  const { result, write } = await withTeamLock(actor, access.changesSeats === true, () => {
    const session = readSession(actor, { moveBookmarks: true, ...access });
    if (session.isClosed && !access.evenIfClosed) {
      throw new Refusal(`Team ${actor.team} is closed. Start another with popcorn init TEAM.`);
    }
    const write = new TeamWrite(session, new Batch(actor.root), actor.by ?? null);
    const result = change(write);
    attempt(() => carryOverLog(actor.root, session.folder));
    write.batch.commit();
    return { result, write };
  });
  snapshotAfterWrite(actor, write.written, write.now);
  return result;
}
