import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Failure } from '../../platform/errors.ts';
import { confined } from '../../files/confine.ts';
import { excerpt, listed } from '../../platform/words.ts';
import { watchMinorsFrom } from '../../protocols/loop/gates/minors.ts';
import { fileDigest } from '../../protocols/loop/digest.ts';
import { changesBetween, filesIn, nestedRepositories, snapshot } from '../../protocols/branch/content.ts';
import { leftoversOf } from '../../protocols/branch/leftovers.ts';
import { judgeGitUse, markBeforeRun } from '../../protocols/loop/git/use.ts';
import { RunLog } from '../../protocols/loop/log.ts';
import { packetFor } from '../../protocols/loop/packets.ts';
import { shownPath, TEXT_FILES } from '../../protocols/loop/places.ts';
import { workFolder } from '../../protocols/branch/branch.ts';
import { type Order } from '../../protocols/loop/record.ts';
import type { Runner } from '../../protocols/loop/runner.ts';
import type { ReviewGate, Usage } from '../../protocols/loop/summary.ts';
import { usageText } from '../../protocols/loop/wording.ts';
import { EXECUTORS } from '../../clients/executor.ts';
import { STAGES, type Outcome } from '../../protocols/loop/job.ts';

const ACTIVITIES: Record<ReviewGate, string> = {
  spec: 'writing the spec',
  plan: 'writing the plan',
  qa: 'building',
};

/** Names all that a run can change. The documents are named apart, because git may ignore them. */
function contentOf({ record: { worktree, documents } }: Runner, tree: string): string {
  return [tree, fileDigest(worktree, documents.spec), fileDigest(worktree, documents.plan)].join(' ');
}

/** The build owes no document. Its notes are welcome, and stay out of the work. */
function outputFor({ root, record }: Runner, gate: ReviewGate): string {
  if (gate === 'qa') return join(root, shownPath(record.id, 'notes.md'));
  const output = confined(record.worktree, record.documents[gate]);
  mkdirSync(dirname(output), { recursive: true });
  return output;
}

async function warnOfEarlyWork(
  runner: Runner,
  gate: ReviewGate,
  before: string,
  after: string,
): Promise<void> {
  if (gate === 'qa' || before === after) return;
  const documents = Object.values(runner.record.documents);
  const paths = (await changesBetween(runner.record, before, after))
    .map(({ path }) => path)
    .filter((path) => !documents.includes(path));
  if (paths.length === 0) return;
  const text = `${excerpt(listed(paths), 300)} changed while only the ${gate} was asked for`;
  runner.raise({ severity: 'WARNING', code: 'early_work', text }, gate);
}

async function execute(
  runner: Runner,
  gate: ReviewGate,
  packet: string,
  tree: string,
  log: RunLog,
): Promise<Outcome> {
  const { record, supervisor } = runner;
  const started = performance.now();
  const outcome = await EXECUTORS[record.backend].run({
    stage: STAGES[gate],
    packet,
    folder: workFolder(record),
    output: outputFor(runner, gate),
    model: record.model ?? '',
    command: record.run ?? '',
    listFiles: async () => filesIn(record, `${tree}:${record.prefix}`),
    limit: { minutes: record.timeLimitMinutes, interruption: supervisor.signal },
    log: log.write,
  });
  const { inputTokens = null, outputTokens = null, costUsd = null } = outcome.usage ?? {};
  const usage: Usage = {
    milliseconds: Math.round(performance.now() - started),
    inputTokens,
    outputTokens,
    costUsd,
  };
  log.close(`${outcome.failure ?? 'ended'} (${usageText(usage)})`);
  runner.note({
    type: 'run',
    text: `${record.backend} ran the ${STAGES[gate]} stage (${usageText(usage)})`,
    usage,
  });
  return outcome;
}

/** Work that no tree shows is still work, and the gate says what is wrong with it. */
async function hasWorkOutsideTree(runner: Runner, tree: string): Promise<boolean> {
  const { submodules } = await leftoversOf(runner.record, tree);
  return submodules.length > 0 || (await nestedRepositories(runner)).length > 0;
}

/** Has the executor carry out an order, and fails with the cause unless it did some work. */
export async function runExecutor(runner: Runner, order: Order): Promise<void> {
  const { gate, correction } = order;
  const { backend, model } = runner.record;
  const before = await snapshot(runner);
  const contentBefore = order.contentBefore ?? contentOf(runner, before);
  const packet = await packetFor(runner.record, order, before);
  const activity = `${backend}${model ? ` (${model})` : ''} is ${correction ? `making correction ${correction.number}` : ACTIVITIES[gate]}`;
  await markBeforeRun(runner);
  runner.set({ order: { ...order, contentBefore } });
  runner.show(TEXT_FILES.packet, packet.text).show(packet.file, packet.text).begin(activity);

  const log = new RunLog(runner, TEXT_FILES.log, activity);
  const { failure, warning } = await execute(runner, gate, packet.text, before, log);
  await judgeGitUse(runner);
  const after = await snapshot(runner);
  watchMinorsFrom(runner, after);
  await warnOfEarlyWork(runner, gate, before, after);

  // When the fault lay outside the tree, the files may have been right all along.
  const mayBeUnchanged =
    correction?.findings.some(({ code }) => ['git_use', 'submodule'].includes(code)) ?? false;
  const isIdle =
    contentOf(runner, after) === contentBefore &&
    !mayBeUnchanged &&
    !(await hasWorkOutsideTree(runner, after));
  if (failure !== null || isIdle) {
    runner.set({ errors: log.end });
    const cause = failure ?? `the ${STAGES[gate]} run changed nothing`;
    if (warning !== undefined) throw new Failure(`${cause}; ${warning}`);
    const lastWords = excerpt(log.end.trimEnd().split('\n').at(-1) ?? '', 200);
    throw new Failure(cause.includes(lastWords) ? cause : `${cause}; its last output was "${lastWords}"`);
  }
  if (warning !== undefined) runner.raise({ severity: 'WARNING', code: 'executor', text: warning }, gate);
  runner.set({ order: null, errors: '', delivered: [...new Set([...runner.record.delivered, gate])] }).save();
}
