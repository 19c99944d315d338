import { mkdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { exists } from '../../files/read.ts';
import { problemOf } from '../../files/write-failure.ts';
import { attempt, Failure, Refusal } from '../../platform/errors.ts';
import { Batch } from '../../files/batch.ts';
import { ownBatch } from '../../files/own-folder.ts';
import { localPid } from '../../platform/processes.ts';
import { delay, isoMillis, SECOND } from '../../platform/time.ts';
import { jsonText } from '../../platform/validate.ts';
import { claim, runnerOf } from './claim.ts';
import { relocate } from './git/relocate.ts';
import { whyOver } from './obstacles.ts';
import { RECORD_FILE, recordsFolder, shownPath, SUMMARY_FILE } from './places.ts';
import { readRecord, recordFolder, type LoopRecord } from './record.ts';
import { GATE_NAMES, gateToCorrect, summarySchema, type Finding, type LoopEvent } from './summary.ts';
import { INTERRUPTED } from './wording.ts';

/** Whoever runs the command or presses the key. */
export interface Supervisor {
  /** The step will not be refused out of hand, and what is left may take long. */
  accepted(): void;
  progress(text: string): void;
  /** Asks the step to stop. The loop can then be resumed. */
  readonly signal: AbortSignal;
}

type NewEvent = Pick<LoopEvent, 'type' | 'text'> & Partial<LoopEvent>;

/** The one process that may change a loop, for the length of one step. */
export class Runner {
  readonly root: string;
  readonly folder: string;
  readonly supervisor: Supervisor;
  #record: LoopRecord;
  readonly #texts = new Map<string, string | null>();
  #saved: LoopRecord | null = null;

  constructor(root: string, record: LoopRecord, supervisor: Supervisor) {
    this.root = root;
    this.folder = recordFolder(root, record.id);
    this.supervisor = supervisor;
    this.#record = record;
  }

  get record(): LoopRecord {
    return this.#record;
  }

  /** The record as this step last saved it; null while it has saved nothing. */
  get saved(): LoopRecord | null {
    return this.#saved;
  }

  /** Changes the record in memory. Nothing is written before `save`, so a refusal leaves no trace. */
  set(changes: Partial<LoopRecord>): this {
    const record = { ...this.#record, ...changes };
    const here = gateToCorrect(record.gate);
    const raised = record.raised.filter(({ gate }) => (gate ?? here) === here);
    const hasMoved = record.state !== this.#record.state || record.reason !== this.#record.reason;
    this.#record = {
      ...record,
      findings: [...record.checked, ...raised.map(({ finding }) => finding)],
      since: hasMoved ? isoMillis(Date.now()) : record.since,
    };
    return this;
  }

  /** Adds to the loop's history. */
  note(event: NewEvent): this {
    const { history, gate } = this.#record;
    return this.set({ history: [...history, { at: isoMillis(Date.now()), gate, ...event }] });
  }

  /** Adds a finding to one gate, or to all of them. */
  raise(finding: Finding, gate: LoopRecord['raised'][number]['gate']): this {
    const isKnown = this.#record.raised.some(
      (known) => known.gate === gate && JSON.stringify(known.finding) === JSON.stringify(finding),
    );
    return isKnown ? this : this.set({ raised: [...this.#record.raised, { gate, finding }] });
  }

  /** Puts a text in the loop's folder in the project, or with null takes it away. */
  show(file: string, text: string | null): this {
    this.#texts.set(file, text);
    return this;
  }

  save(): void {
    const record = { ...this.#record, root: this.root, revision: this.#record.revision + 1 };
    const batch = ownBatch(this.root);
    for (const [file, text] of this.#texts) {
      const path = shownPath(record.id, file);
      if (text !== null) batch.replace(path, Buffer.from(text));
      else if (exists(this.root, path)) batch.remove(path);
    }
    batch.replace(shownPath(record.id, SUMMARY_FILE), jsonText(summarySchema.parse(record)));
    batch.include(new Batch(this.folder).replace(RECORD_FILE, jsonText(record), 0o600));
    batch.commit();
    this.#saved = record;
    this.#record = record;
    this.#texts.clear();
  }

  /** Saves that a long piece of work begins. */
  begin(activity: string): void {
    this.set({ state: 'running', reason: activity }).save();
    this.supervisor.accepted();
    this.supervisor.progress(`${this.#record.id}: ${activity}`);
  }

  fail(reason: string): this {
    return this.set({ state: 'failed', reason }).note({ type: 'fail', text: `failed: ${reason}` });
  }
}

export function claimOrRefuse(root: string, id: string): () => void {
  const folder = recordFolder(root, id);
  const release = claim(folder);
  if (release) return release;
  const pid = localPid(runnerOf(folder) ?? '');
  throw new Refusal(
    `Loop ${id} is running${pid === null ? '' : ` in process ${pid}`}. Wait for its gate, or end it with popcorn loop abort ${id}.`,
  );
}

/** Runs `step`. Whatever goes wrong in the middle of it leaves a failed loop that knows its cause. */
export async function guarded(runner: Runner, step: (runner: Runner) => Promise<void> | void): Promise<void> {
  try {
    await step(runner);
  } catch (error) {
    const { saved } = runner;
    // Either nothing was saved, or the step came to an end that it has saved and explains itself.
    if (saved === null || (saved.state !== 'running' && saved === runner.record)) throw error;
    const reason = runner.supervisor.signal.aborted ? INTERRUPTED : problemOf(error);
    // Unless this is saved too, the loop shows as interrupted, and resumes from what was.
    attempt(() => runner.fail(reason).save());
    const { id, gate, worktree } = runner.saved ?? saved;
    throw new Failure(
      `Loop ${id} failed: ${reason}.\nIt is at the ${GATE_NAMES[gate]} gate, with its work in ${worktree}. Try again with popcorn loop resume ${id}.`,
    );
  }
}

/** At a gate, the claim is held only for a moment: by `show`, or by a step that has just arrived there. */
async function waitForGate(root: string, id: string): Promise<void> {
  const { state, history } = readRecord(root, id);
  const deadline = Date.now() + 10 * SECOND;
  while (state !== 'running' && runnerOf(recordFolder(root, id)) !== null && Date.now() < deadline) {
    await delay(25);
    const now = readRecord(root, id);
    if (now.state !== state || now.history.length !== history.length) {
      throw new Refusal(`Loop ${id} has just been moved on by another step. See popcorn loop show ${id}.`);
    }
  }
}

/** Files the record of a renamed project under its new path, where a later project at the old one cannot meet it. */
function refileIfMoved(root: string, id: string): void {
  const found = recordFolder(root, id);
  const own = join(recordsFolder(root), id);
  if (found === own || runnerOf(found) !== null) return;
  // Where this fails, the record is found again where it is.
  attempt(() => {
    mkdirSync(dirname(own), { recursive: true, mode: 0o700 });
    renameSync(found, own);
  });
}

/** Takes one step of a loop that is not over. */
export async function withRunner(
  root: string,
  id: string,
  supervisor: Supervisor,
  step: (runner: Runner) => Promise<void> | void,
): Promise<void> {
  await waitForGate(root, id);
  refileIfMoved(root, id);
  const release = claimOrRefuse(root, id);
  try {
    const runner = new Runner(root, readRecord(root, id), supervisor);
    const over = whyOver(runner.record);
    if (over !== null) throw new Refusal(over);
    // We hold the claim, so whoever wrote this has died.
    if (runner.record.state === 'running') runner.fail(INTERRUPTED);
    await relocate(runner);
    await guarded(runner, step);
  } finally {
    release();
  }
}
