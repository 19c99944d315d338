import { existsSync, mkdirSync, rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { loadConfig } from '../../platform/config.ts';
import { attempt, causeOf, Refusal } from '../../platform/errors.ts';
import { isInside } from '../../platform/folders.ts';
import type { Project } from '../../platform/project.ts';
import { isoMillis } from '../../platform/time.ts';
import { excerpt } from '../../platform/words.ts';
import { chooseBackend, chooseModel } from './backend.ts';
import { newBranch, tipOf } from '../../protocols/branch/worktree.ts';
import { worktreeFolder, type Branch } from '../../protocols/branch/branch.ts';
import { findRecord, recordFolder, type LoopRecord } from '../../protocols/loop/record.ts';
import { claimOrRefuse, guarded, Runner, type Supervisor } from '../../protocols/loop/runner.ts';
import { advance } from './advance.ts';
import { chosenConstraints, readPersona, type ConstraintRequest } from './guidance.ts';
import { checkDeletable, checkMinutes, checkText } from './checks.ts';

export interface StartRequest extends ConstraintRequest {
  readonly objective: string;
  readonly verify: string;
  readonly backend?: string;
  readonly model?: string;
  readonly run?: string;
  readonly timeLimit?: number;
  /** The path of a file that says who the executor should be. */
  readonly persona?: string;
  readonly allowDelete?: readonly string[];
}

async function branchFor({ root, checkout }: Project, id: string): Promise<Branch> {
  const [branch, worktree] = [`popcorn/${id}`, worktreeFolder(root, id)];
  const record = await newBranch(checkout, 'loop', { branch, worktree });
  if ((await tipOf(record.top, branch)) !== null) {
    throw new Refusal(`The branch ${branch} already exists. Choose another ID, or delete the branch.`);
  }
  if (existsSync(worktree)) {
    throw new Refusal(
      `${worktree} is left from an earlier loop, and may hold work. Remove it, or choose another ID.`,
    );
  }
  return record;
}

async function newRecord(project: Project, id: string, request: StartRequest): Promise<LoopRecord> {
  const { root } = project;
  const backend = chooseBackend(request.backend, request.run);
  const settings = {
    objective: checkText(request.objective, '--objective'),
    backend,
    model: chooseModel(root, backend, request.model),
    run: request.run === undefined ? null : checkText(request.run, '--run'),
    verify: checkText(request.verify, '--verify'),
    timeLimitMinutes: checkMinutes(request.timeLimit ?? loadConfig().loop.timeLimitMinutes),
    constraints: chosenConstraints(root, request),
    persona: request.persona === undefined ? '' : readPersona(request.persona),
    allowedDeletions: (request.allowDelete ?? []).map(checkDeletable),
  };
  const origin = await branchFor(project, id);
  const now = isoMillis(Date.now());
  // Named for the loop, so that loops which run side by side do not conflict over them.
  const documentPath = (name: string): string =>
    `${origin.prefix}docs/${name}s/${now.slice(0, 10)}-${id}-${name}.md`;
  return {
    version: 1,
    revision: 0,
    id,
    ...settings,
    ...origin,
    documents: { spec: documentPath('spec'), plan: documentPath('plan') },
    gate: 'spec',
    state: 'running',
    reason: null,
    since: now,
    digest: null,
    findings: [],
    adrs: [],
    history: [{ at: now, type: 'start', gate: 'spec', text: `started: ${excerpt(settings.objective, 240)}` }],
    order: null,
    beforeRun: null,
    gitToRestore: null,
    delivered: [],
    approvals: [],
    checked: [],
    raised: [],
    fork: null,
    rejected: {},
    verified: null,
    errors: '',
  };
}

function requireUnused(root: string, id: string): void {
  if (findRecord(root, id) === null) return;
  throw new Refusal(
    `There already is a loop named ${id}. See it with popcorn loop show ${id}, or choose another ID.`,
  );
}

/** Gives the outermost folder that had to be made. */
function makeRecordFolder(folder: string): string {
  try {
    return mkdirSync(folder, { recursive: true, mode: 0o700 }) ?? folder;
  } catch (error) {
    throw new Refusal(
      `Cannot make ${folder}: ${causeOf(error)}. Set XDG_STATE_HOME to a folder that you can write.`,
    );
  }
}

export async function start(
  project: Project,
  id: string,
  supervisor: Supervisor,
  request: StartRequest,
): Promise<void> {
  const { root } = project;
  requireUnused(root, id);
  const record = await newRecord(project, id, request);
  const folder = recordFolder(root, id);
  const firstMade = makeRecordFolder(folder);
  try {
    const release = claimOrRefuse(root, id);
    try {
      requireUnused(root, id);
      await guarded(new Runner(root, record, supervisor), advance);
    } finally {
      release();
    }
  } catch (error) {
    // Only empty folders go, so this leaves a loop that was saved.
    for (let made = folder; isInside(firstMade, made); made = dirname(made)) attempt(() => rmdirSync(made));
    throw error;
  }
}
