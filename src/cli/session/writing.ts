import { requestRetros, requestShutdown } from '../../actions/close-out.ts';
import { agentName, isName, isTeammate } from '../../protocols/names.ts';
import { raiseAdvice, resolveAdvice } from '../../protocols/pairing/operations/advice.ts';
import {
  declareState,
  declareWriteSet,
  logCheckpoint,
  publishReady,
} from '../../protocols/pairing/operations/agent-state.ts';
import {
  acknowledgeChat,
  markReviewed,
  postChat,
  raiseEscalation,
} from '../../protocols/pairing/operations/chat.ts';
import { checkCount } from '../../protocols/pairing/operations/checks.ts';
import { completeTask } from '../../protocols/pairing/operations/completion.ts';
import { startHandoff, startSnapshot, submitRetro } from '../../protocols/pairing/operations/notes.ts';
import { closeTeam } from '../../protocols/pairing/operations/lifecycle.ts';
import { claimSeat, releaseSeat, startTask } from '../../protocols/pairing/operations/seats.ts';
import {
  abandonTask,
  announceTask,
  correctTask,
  initTask,
  setAdvisorScope,
} from '../../protocols/pairing/operations/tasks.ts';
import { PHASES } from '../../protocols/pairing/rules/declared.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { attempt, Refusal } from '../../platform/errors.ts';
import { isOneOf } from '../../platform/lists.ts';
import { excerpt } from '../../platform/words.ts';
import { notify, print } from '../output.ts';
import type { Subcommand } from './subcommand.ts';

const orEmpty = (word: string): string => (word === '-' ? '' : word);

/** Scripts expect the path within the project. An agent in another folder needs the whole of it. */
function printPath({ root }: Team, path: string): void {
  print(path);
  if (process.cwd() !== root) notify(`From here, that is ${root}/${path}`);
}

/** New work is the moment to answer one's mail. */
async function remindOfMail({ root }: Team, agent: string): Promise<void> {
  const { owedReminder } = await import('../../protocols/mail/summary.ts');
  const reminder = attempt(() => owedReminder(root, agentName(agent)));
  if (reminder) notify(reminder);
}

function checkYesOrNo(word: string): boolean {
  if (/^(true|yes|1|false|no|0)$/i.test(word)) return /^(true|yes|1)$/i.test(word);
  throw new Refusal(`${JSON.stringify(excerpt(word, 40))} is neither true nor false.`);
}

export const WRITING: Record<string, Subcommand> = {
  log: {
    usage: 'TEXT...',
    summary: 'Log a checkpoint; start the text with your name',
    async run({ team, caller, text, spokenBy }) {
      const author = await logCheckpoint(team, text(0), caller.by ?? null);
      if (author?.isCertain) spokenBy(author.name);
    },
  },
  advice: {
    usage: 'TYPE ID [AUTHOR] TEXT...',
    summary: 'Raise an OBJECTION, SMELL, STEER or FYI',
    async run({ team, caller, arg, rest, text, spokenBy }) {
      const author = rest(2).length > 1 ? arg(2) : '';
      await raiseAdvice(author === '' ? caller : team, {
        type: arg(0),
        id: arg(1),
        author,
        text: text(rest(2).length > 1 ? 3 : 2),
      });
      if (isName(agentName(author)) && isTeammate(author)) spokenBy(agentName(author));
    },
  },
  resolve: {
    usage: 'ID OUTCOME [DETAIL...]',
    summary: 'Answer advice: FIXED, REJECTED, INCORPORATED or NOTED',
    async run({ caller, arg, text }) {
      const { id, status, isNew, lacksReason } = await resolveAdvice(caller, arg(0), arg(1), text(2));
      if (!isNew) notify(`${id} was already resolved as ${status}, and that stands.`);
      if (lacksReason) {
        notify(
          `${id} is an objection, and your answer gives no reason, so the lead is told. Run this again with your reason.`,
        );
      }
    },
  },
  state: {
    usage: 'AGENT ROLE PHASE TASK [BLOCKED_ON] [NEXT_ACTION...]',
    summary: 'Say what you are doing; - means empty',
    async run({ team, arg, text }) {
      await declareState(team, {
        agent: arg(0),
        role: arg(1),
        phase: arg(2),
        task: orEmpty(arg(3)),
        blockedOn: orEmpty(arg(4)),
        nextAction: orEmpty(text(5)),
      });
      if (!isOneOf(PHASES, arg(2))) {
        notify(`Stored the phase ${arg(2)}, which is not one of: ${PHASES.join(', ')}.`);
      }
    },
  },
  writeset: {
    usage: 'AGENT TASK PATH...',
    summary: 'Declare the files that you will edit',
    run: ({ team, arg, rest }) => declareWriteSet(team, arg(0), arg(1), rest(2)),
  },
  ready: {
    usage: 'AGENT TASK KIND NOTES...',
    summary: "Publish the navigator's READY",
    run: ({ team, arg, text }) => publishReady(team, arg(0), arg(1), arg(2), text(3)),
  },
  review: {
    usage: 'AGENT',
    summary: 'Mark the chat, or in team mode the edits, as reviewed',
    async run({ team, arg }) {
      if (!(await markReviewed(team, arg(0)))) {
        notify(`${arg(0)} is on no task that has a chat, so there is nothing to mark.`);
      }
    },
  },
  task: {
    usage: 'TASK [IGNORED...]',
    summary: 'Add a placeholder header to LOG.md',
    run: ({ caller, arg }) => announceTask(caller, arg(0)),
  },
  'task-init': {
    usage: 'TASK',
    summary: 'Create a task and its chat',
    run: ({ caller, arg }) => initTask(caller, arg(0)),
  },
  'task-start': {
    usage: 'TASK AGENT NEXT_ACTION [-- PATH...]',
    summary: "Take the driver's seat, with your state and write set",
    async run({ team, arg, rest }) {
      const words = rest(2);
      const divider = words.indexOf('--');
      if (divider === -1 || divider === words.length - 1) {
        throw new Refusal('task-start needs a write set: end with -- and at least one path.');
      }
      await startTask(team, arg(0), arg(1), words.slice(0, divider).join(' '), words.slice(divider + 1));
      await remindOfMail(team, arg(1));
    },
  },
  'task-claim': {
    usage: 'TASK AGENT ROLE [REVISION]',
    summary: 'Take a seat: driver, navigator or advisor',
    async run({ team, arg }) {
      await claimSeat(team, arg(0), arg(1), arg(2), arg(3) === '' ? null : checkCount(arg(3), 'revision'));
      await remindOfMail(team, arg(1));
    },
  },
  'task-release': {
    usage: 'TASK AGENT',
    summary: 'Give up your seat',
    async run({ team, arg }) {
      if (!(await releaseSeat(team, arg(0), arg(1)))) notify(`${arg(1)} held no seat on task ${arg(0)}.`);
    },
  },
  'task-complete': {
    usage: 'TASK AGENT OUTCOME [NOTE...]',
    summary: 'Finish a task; refused while any objection is open',
    async run({ team, arg, text }) {
      for (const notice of await completeTask(team, arg(0), arg(1), arg(2), text(3))) notify(notice);
    },
  },
  'task-abandon': {
    usage: 'TASK [REASON...]',
    summary: 'Drop a task',
    run: ({ team, arg, text }) => abandonTask(team, arg(0), text(1)),
  },
  'task-correct': {
    usage: 'TASK DRIVER NAVIGATOR',
    summary: 'Record who really sat where',
    run: ({ caller, arg }) => correctTask(caller, arg(0), arg(1), arg(2)),
  },
  'task-advisor-scope': {
    usage: 'TASK true|false',
    summary: 'Say whether a task wants the advisor',
    run: ({ caller, arg }) => setAdvisorScope(caller, arg(0), checkYesOrNo(arg(1))),
  },
  chat: {
    usage: 'TASK AGENT KIND MESSAGE...',
    summary: "Write in a task's chat",
    run: ({ team, arg, text }) => postChat(team, arg(0), arg(1), arg(2), text(3)),
  },
  escalate: {
    usage: 'TASK AGENT REASON...',
    summary: 'Tell the lead that the whole approach is wrong',
    async run({ team, arg, text }) {
      const task = await raiseEscalation(team, arg(1), text(2), arg(0));
      print(`The lead will decide about ${task}. End your turn: you are told the decision.`);
    },
  },
  'cursor-ack': {
    usage: 'AGENT TASK LINE',
    summary: 'Mark the chat as read up to a line',
    run: ({ team, arg }) => acknowledgeChat(team, arg(0), arg(1), checkCount(arg(2), 'line')),
  },
  snapshot: {
    usage: 'AGENT TASK',
    summary: 'Start a rotation snapshot, and print its path',
    run: ({ team, arg }) => startSnapshot(team, arg(0), arg(1)).then((path) => printPath(team, path)),
  },
  handoff: {
    usage: 'AGENT',
    summary: 'Start a handoff, and print its path',
    run: ({ team, arg }) => startHandoff(team, arg(0)).then((path) => printPath(team, path)),
  },
  'retro-request': {
    usage: '',
    summary: 'Ask every agent for a retro',
    run: ({ caller }) => requestRetros(caller),
  },
  retro: {
    usage: 'AGENT TEXT...',
    summary: 'Hand in your retro',
    run: ({ team, arg, text }) => submitRetro(team, arg(0), text(1)),
  },
  shutdown: {
    usage: '',
    summary: 'Stop new claims, and ask agents to wind down',
    run: ({ caller }) => requestShutdown(caller),
  },
  close: {
    usage: '[--force]',
    summary: 'Run close-check, and close the team',
    async run({ caller, arg }) {
      const summary = await closeTeam(caller, arg(0) === '--force');
      print(`Closed ${caller.team}.`);
      notify(`\n${summary}`);
    },
  },
};
