import { LEAD } from '../protocols/names.ts';
import { editsOf } from '../protocols/pairing/formats/edits.ts';
import type { Verification } from '../protocols/pairing/formats/json.ts';
import { checkText } from '../protocols/pairing/operations/checks.ts';
import { changeTeam, readSession } from '../protocols/pairing/operations/team-write.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import { codeIn, codeOfRun, NO_CODE } from '../protocols/pairing/verification/code.ts';
import {
  hasVerification,
  keepRecord,
  OUTPUT_FILE,
  readRecord,
} from '../protocols/pairing/verification/record.ts';
import { Failure, Refusal } from '../platform/errors.ts';
import { KB, MB } from '../platform/limits.ts';
import { runProgram, shellCommand } from '../platform/program.ts';
import { printable } from '../platform/sanitize.ts';
import { isoMillis } from '../platform/time.ts';
import { endOf } from '../platform/words.ts';
import { refuseTeammate } from './only-lead.ts';
import { endRequest, type ChecksRequest } from '../protocols/pairing/verification/requests.ts';
import { worktreeOf } from '../protocols/pairing/worktree.ts';
import { fenced } from './fence.ts';
import { VERIFY_MINUTES } from '../protocols/pairing/rules/verification.ts';

const LONGEST_LOG = MB;
const OUTPUT_SHOWN = 4 * KB;

/** Makes `command` the team's verification, or with null leaves the team without one. The same command again changes nothing. */
export async function setVerification(team: Team, command: string | null): Promise<void> {
  if (command !== null) checkText(command, 'verification command');
  await changeTeam({ ...team, by: LEAD }, {}, (write) => {
    if (command === null ? !hasVerification(team) : readRecord(team)?.command === command) return;
    refuseTeammate('chooses the verification');
    const fresh = { version: 2 as const, last: null, folder: team.root, code: NO_CODE, products: [] };
    keepRecord(write.batch, team, command === null ? null : { ...fresh, command });
    write.event('verification_set', { command: command ?? '' });
  });
}

export interface VerifyOptions {
  /** The worktree to run in. */
  readonly folder?: string;
  readonly minutes?: number;
  readonly interruption?: AbortSignal;
  /** Set when popcorn runs the checks by itself. They then run fenced, as the agents who wrote them do. */
  readonly request?: ChecksRequest;
  readonly isFenced?: boolean;
  /** Takes whole lines of what the command prints. */
  readonly onOutput?: (lines: string) => void;
}

/** Runs the team's verification, and records its result with the code that it ran on. */
export async function runVerification(team: Team, options: VerifyOptions = {}): Promise<Verification> {
  const {
    folder = worktreeOf(team),
    request,
    isFenced = request !== undefined,
    minutes = VERIFY_MINUTES,
    interruption = new AbortController().signal,
  } = options;
  // This refuses a closed team before anything is run.
  const record = await changeTeam(team, {}, () => readRecord(team));
  if (record === null) {
    throw new Refusal(
      `Team ${team.team} has no verification here. Give it one: popcorn verify --run "npm test"`,
    );
  }
  const { command } = record;
  const before = codeIn(folder, record.code);
  const started = Date.now();
  let output = '';
  const collect = (lines: string): void => {
    output = `${output.length > 2 * LONGEST_LOG ? endOf(output, LONGEST_LOG) : output}${printable(lines)}\n`;
    options.onOutput?.(lines);
  };
  const invocation = { ...shellCommand(command), cwd: folder, onStdout: collect, onStderr: collect };
  const failure = await runProgram(isFenced ? fenced(team, invocation) : invocation, {
    minutes,
    interruption,
  });
  if (interruption.aborted) throw new Failure('The verification was interrupted, and nothing was recorded.');

  const took = Date.now() - started;
  const last = { at: isoMillis(started), took, failure, output: endOf(output, OUTPUT_SHOWN) };
  const edits = editsOf(readSession(team).editLog);
  const run = { folder, startedAt: started, before, products: record.products, edits };
  const { code, products, changed } = codeOfRun(run);
  await changeTeam({ ...team, by: request ? null : LEAD }, {}, (write) => {
    if (readRecord(team)?.command !== command) {
      throw new Failure("The team's verification was changed while it ran, and nothing was recorded.");
    }
    keepRecord(write.batch, team, { version: 2, command, last, folder, code, products });
    write.batch.replace(write.path(OUTPUT_FILE), endOf(output, LONGEST_LOG));
    // A driver that began meanwhile has left no way to tell how things stood before it.
    const before = changed.length === 0 && edits.length === 0 ? request?.before : undefined;
    const result = { command, passed: failure === null, failure: failure ?? '', took };
    write.event('verification', { ...result, checks: request?.id, before });
    if (request) endRequest(write, request);
  });
  return { command, last, changed: failure === null ? changed : [] };
}
