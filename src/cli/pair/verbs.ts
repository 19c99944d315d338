import { Refusal } from '../../platform/errors.ts';
import { SECOND } from '../../platform/time.ts';
import { listed, oneLine } from '../../platform/words.ts';
import { isAcknowledgement } from '../../protocols/messages/courtesy.ts';
import { sameAgent } from '../../protocols/names.ts';
import { namedAuthor } from '../../protocols/pairing/formats/log.ts';
import { raiseAdvice, resolveAdvice } from '../../protocols/pairing/operations/advice.ts';
import { logCheckpoint, publishReady } from '../../protocols/pairing/operations/agent-state.ts';
import { postChat, raiseEscalation } from '../../protocols/pairing/operations/chat.ts';
import { submitRetro } from '../../protocols/pairing/operations/notes.ts';
import { raiseFlag } from '../../protocols/pairing/operations/review.ts';
import { readSession, type Actor } from '../../protocols/pairing/operations/team-write.ts';
import { answerersOf } from '../../protocols/pairing/rules/addressees.ts';
import { openAdvice } from '../../protocols/pairing/rules/advice.ts';
import { reviewOf } from '../../protocols/pairing/rules/review.ts';
import type { Task } from '../../protocols/pairing/rules/tasks.ts';
import { upcomingTask } from '../../protocols/pairing/rules/turn.ts';
import { somePaths } from '../../protocols/pairing/rules/verification.ts';
import type { Session } from '../../protocols/pairing/session.ts';
import { findUncommitted } from '../../protocols/pairing/uncommitted.ts';
import { worktreeOf } from '../../protocols/pairing/worktree.ts';
import { printLines, writeAll } from '../output.ts';

export interface Call {
  readonly actor: Actor;
  readonly agent: string;
  /** As it stood before the verb. */
  readonly session: Session;
  /** The words that stand before TEXT in the verb's usage. */
  readonly words: readonly string[];
  readonly text: string;
  readonly hasHooks: boolean;
}

export interface Verb {
  /** Its last word takes all that is left. One in brackets is optional. */
  readonly usage: string;
  readonly summary: string;
  /** Gives what happened, and who was told. */
  readonly run: (call: Call) => Promise<string>;
}

/** Codex gives a command ten seconds before it asks its model what to do. Without hooks, no later word could reach the agent. */
const checksTimeout = ({ hasHooks }: Call): number => (hasHooks ? 8 : 100) * SECOND;

/** The task under way, else the last. */
function taskOf({ session }: Call): Task {
  const task = session.currentTask ?? session.task(session.drives.at(-1)?.task ?? null);
  if (task) return task;
  throw new Refusal('No task has begun.');
}

function partnerOn({ driver, navigator }: Task, agent: string): string | null {
  return sameAgent(driver, agent) ? navigator : driver;
}

const toldTo = (names: readonly (string | null)[]): string =>
  names[0] ? `${listed(names.map(String))} is told.` : 'Nobody is seated to hear it.';

async function ready({ actor, agent, session, text }: Call): Promise<string> {
  const seat = session.teammate(agent);
  const own = session.task(seat?.task ?? null);
  if (own?.status === 'in_progress' && !sameAgent(own.driver, agent)) {
    await publishReady(actor, agent, own.id, 'risk_check', text);
    return `READY for ${own.id} is published. ${toldTo([own.driver])}`;
  }
  if (own?.status === 'in_progress' && reviewOf(session, own.id) === null) {
    throw new Refusal(
      `READY is the navigator's, and you drive ${own.id}. For a word to your partner: pair say`,
    );
  }
  const upcoming = upcomingTask(session);
  if (!upcoming) throw new Refusal('No task comes next, so no READY is due.');
  await publishReady(actor, agent, upcoming.id, 'risk_check', text, { isAhead: true });
  return `READY for ${upcoming.id} is published. Its driver gets it with the task.`;
}

async function advise({ actor, agent, session, words: [typed = ''], text }: Call): Promise<string> {
  const type = typed.toUpperCase();
  const task = session.currentTask?.id ?? session.drives.at(-1)?.task ?? null;
  const same = openAdvice(session.advice).find(
    (item) => item.type === type && sameAgent(item.author, agent) && oneLine(item.text) === oneLine(text),
  );
  const id = same?.id ?? (await raiseAdvice(actor, { type, id: { nextFor: task }, author: agent, text }));
  const effect = type === 'OBJECTION' ? 'It blocks approval until it is answered.' : 'It blocks nothing.';
  return `Raised ${id}. ${effect} ${toldTo(answerersOf(session, { task, author: agent }))}`;
}

async function answer({
  actor,
  agent,
  session,
  words: [typedId = '', outcome = ''],
  text,
}: Call): Promise<string> {
  const { id, status, isNew, lacksReason } = await resolveAdvice(actor, typedId, outcome, text);
  if (!isNew) return `${id} had been answered ${status} before, and that stands.`;
  const author = session.advice.find((item) => item.id === id)?.author ?? null;
  const told = author === null || sameAgent(author, agent) ? '' : ` ${author} will read your answer.`;
  return `${id} is ${status}.${told}${lacksReason ? ' It gives no reason, so the lead is told. Answer again with one.' : ''}`;
}

async function submit(call: Call): Promise<string> {
  const { actor, agent, text } = call;
  const verdicts = await import('../../actions/verdict.ts');
  const task = await verdicts.submit(actor, agent, text, checksTimeout(call));
  const session = readSession(actor);
  const checks = reviewOf(session, task.id)?.checks;
  if (checks?.state === 'failed') return `Submitted ${task.id}, and its checks failed.`;
  const navigator = task.navigator ?? 'Nobody';
  const told =
    checks?.state === 'running'
      ? `popcorn is running the checks. If they fail you are told, and otherwise ${navigator} gets your note and the code.`
      : `${checks ? 'The checks passed. ' : ''}${navigator} gets your note and the code.`;
  const left = session.commitsOnApproval
    ? null
    : findUncommitted(worktreeOf(actor), { task: task.id, agent }, task.files);
  const commit =
    left && ` ${somePaths(left.work.paths)} is not committed. Commit it now; that needs no new submission.`;
  return `Submitted ${task.id}. ${told}${commit ?? ''}`;
}

/** Its driver can no longer act on advice that goes with an approval. */
function ownAdviceLeft({ advice }: Session, agent: string): string {
  const own = openAdvice(advice).filter(({ type, author }) => type !== 'FYI' && sameAgent(author, agent));
  if (own.length === 0) return '';
  return ` Your ${listed(own.map(({ id }) => id))} is still open. If you drive next, settle it yourself with pair answer, or else use pair flag.`;
}

async function approve(call: Call): Promise<string> {
  const { actor, agent, session, text } = call;
  const verdicts = await import('../../actions/verdict.ts');
  try {
    const { task, commit, uncommitted } = await verdicts.approve(actor, agent, text, checksTimeout(call));
    const done = `${task.id} is ${sameAgent(task.driver, agent) ? 'done, with no review' : 'approved and done'}`;
    const left = session.commitsOnApproval
      ? ', and popcorn commits it'
      : `. It leaves ${somePaths(uncommitted)} uncommitted, and the lead is told`;
    const at = commit === null ? '' : `, at commit ${commit.slice(0, 7)}`;
    return `${done}${uncommitted.length > 0 ? left : at}.${ownAdviceLeft(session, agent)}`;
  } catch (error) {
    if (!(error instanceof verdicts.UnseenRefusal)) throw error;
    const { printableCode } = await import('../../protocols/code/unified.ts');
    const { diff, notes, markShown } = error.showing;
    printLines([error.message]);
    writeAll(1, printableCode(diff));
    printLines(notes);
    markShown();
    throw new Refusal('Not approved, because of the changes above.');
  }
}

export const VERBS: Record<string, Verb> = {
  ready: {
    usage: 'TEXT',
    summary:
      "The navigator's risks, before the first edit. A driver that has submitted gives them for the next task",
    run: ready,
  },
  submit: { usage: 'TEXT', summary: 'The driver asks for a verdict on the task as it stands', run: submit },
  approve: { usage: '[TEXT]', summary: "The navigator's verdict, which completes the task", run: approve },
  advise: {
    usage: 'objection|smell|steer|fyi TEXT',
    summary: 'Raise advice. An objection blocks approval until it is answered',
    run: advise,
  },
  answer: { usage: 'ID fixed|rejected|incorporated|noted TEXT', summary: 'Answer advice', run: answer },
  diff: {
    usage: '[TASK]',
    summary: 'The code that you have not seen',
    async run({ actor, agent, text }) {
      const { showUnseen } = await import('../../protocols/code/operations/show.ts');
      const { printableCode } = await import('../../protocols/code/unified.ts');
      const { diff, notes, markShown } = await showUnseen(actor, agent, text || null, {
        command: 'pair diff',
      });
      writeAll(1, printableCode(diff));
      markShown();
      return (
        notes.join('\n') || (diff === '' ? 'There is nothing that you have not seen.' : 'That is all of it.')
      );
    },
  },
  say: {
    usage: 'TEXT',
    summary: 'A word to your partner',
    async run(call) {
      const { actor, agent, text } = call;
      const task = taskOf(call);
      await postChat(actor, task.id, agent, 'note', text);
      const partner = partnerOn(task, agent);
      return partner && isAcknowledgement('', text)
        ? `${partner} will read it in its next turn.`
        : toldTo([partner]);
    },
  },
  log: {
    usage: 'TEXT',
    summary: 'A checkpoint in a long task, which shows your navigator the code so far',
    async run(call) {
      const { actor, agent, text } = call;
      await logCheckpoint(actor, namedAuthor(text, [agent]) ? text : `${agent}: ${text}`, agent);
      const partner = call.session.currentTask && partnerOn(call.session.currentTask, agent);
      return `Logged.${partner ? ` ${partner} will read it.` : ''}`;
    },
  },
  flag: {
    usage: 'TEXT',
    summary: 'A caveat that the lead must know before merging. It blocks nothing',
    async run({ actor, agent, text }) {
      await raiseFlag(actor, agent, text);
      return 'Flagged. The lead sees it at the top of the summary, and it blocks nothing.';
    },
  },
  escalate: {
    usage: 'TEXT',
    summary: 'The pair cannot go on without the lead',
    run: async ({ actor, agent, text }) =>
      `Escalated ${await raiseEscalation(actor, agent, text)} to the lead.`,
  },
  retro: {
    usage: 'TEXT',
    summary: 'Your retro, about how the pair worked and not about the code',
    async run({ actor, agent, text }) {
      await submitRetro(actor, agent, text);
      return 'Your retro is in.';
    },
  },
};
