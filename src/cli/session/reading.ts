import { checkAgent } from '../../protocols/names.ts';
import { FILES, GATE_KINDS, PAIRING_KINDS } from '../../protocols/pairing/files.ts';
import { ADVICE_TYPES } from '../../protocols/pairing/formats/advice-lines.ts';
import { checkCount } from '../../protocols/pairing/operations/checks.ts';
import { setMode } from '../../protocols/pairing/operations/lifecycle.ts';
import { oneTask } from '../../protocols/pairing/operations/tasks.ts';
import { readSession } from '../../protocols/pairing/operations/team-write.ts';
import { openAdvice, type Advice } from '../../protocols/pairing/rules/advice.ts';
import { closeAdvice, closeReasons } from '../../protocols/pairing/rules/close-check.ts';
import { chatCursor } from '../../protocols/pairing/rules/due.ts';
import type { Session } from '../../protocols/pairing/session.ts';
import { boardTaskId, checkTaskId } from '../../protocols/pairing/task-id.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { Failure, Refusal } from '../../platform/errors.ts';
import { readText } from '../../files/read.ts';
import { teamFolder } from '../../platform/project.ts';
import { warningsOf, warningText } from '../../files/reading/files.ts';
import type { FileKind } from '../../files/reading/kind.ts';
import type { LoadOptions } from '../../files/reading/load.ts';
import { excerpt, oneLine } from '../../platform/words.ts';
import { columns } from '../columns.ts';
import { notify, print, printJson, printLines } from '../output.ts';
import type { Subcommand } from './subcommand.ts';
import { hasPairOnPath } from '../../protocols/launcher.ts';

const SEAT_KINDS = [FILES.mode, FILES.closed, FILES.states, FILES.metas, FILES.driverLock];

/** Reads the session, and reports what cannot be read in the files of `kinds`. */
function look(team: Team, kinds: readonly FileKind[], options?: LoadOptions): Session {
  const session = readSession(team, options);
  for (const warning of kinds.flatMap((kind) => warningsOf(session.files, kind))) {
    notify(`warning: ${warningText(warning)}`);
  }
  return session;
}

function lookAtTask(team: Team, task: string): Session {
  return look(team, [FILES.metas], oneTask(team, task));
}

function adviceTable(advice: readonly Advice[]): string[] {
  const rows = advice.map(({ type, id, status, author, text }) => [
    type,
    id,
    status,
    author ?? '-',
    oneLine(text),
  ]);
  return rows.length === 0 ? ['(none)'] : columns([['TYPE', 'ID', 'STATUS', 'AUTHOR', 'DETAIL'], ...rows]);
}

const ADVICE_VIEWS: Record<string, (advice: readonly Advice[]) => void> = {
  table: (advice) => printLines(adviceTable(advice)),
  open: (advice) => printLines(adviceTable(openAdvice(advice))),
  counts(advice) {
    const counts = ADVICE_TYPES.map(
      (type) => [type, openAdvice(advice).filter((item) => item.type === type).length] as const,
    );
    print(counts.flatMap(([type, open]) => (open > 0 ? `${type} ${open}` : [])).join('\n') || '(none)');
  },
  json: (advice) =>
    printJson(
      advice.map(({ type, id, status, author, text, resolution }) => ({
        type,
        id,
        status,
        author: author ?? '',
        detail: oneLine(text),
        resolvedBy: resolution?.author ?? '',
      })),
    ),
};

export const READING: Record<string, Subcommand> = {
  status: {
    usage: '',
    summary: 'List the agents and what they are doing',
    run({ team }) {
      const { teammates } = look(team, SEAT_KINDS);
      const rows = teammates.map(({ name, role, phase, task, nextAction }) => [
        name,
        role ?? '-',
        phase ?? '-',
        task ?? '-',
        excerpt(nextAction ?? '-'),
      ]);
      printLines(
        rows.length === 0
          ? ['No agent has declared its state yet.']
          : columns([['AGENT', 'ROLE', 'PHASE', 'TASK', 'NEXT'], ...rows]),
      );
    },
  },
  mode: {
    usage: '[team|subagent]',
    summary: 'Print or set the transport',
    async run({ caller, rest }) {
      const [mode] = rest(0);
      if (mode === undefined) print(readSession(caller).mode);
      else if (mode === '') throw new Failure('The mode is empty. Give team or subagent.');
      else await setMode(caller, mode);
    },
  },
  'advice-status': {
    usage: '[table|open|counts|json]',
    summary: 'List advice with its present status',
    run({ team, arg }) {
      const view = Object.hasOwn(ADVICE_VIEWS, arg(0) || 'table')
        ? ADVICE_VIEWS[arg(0) || 'table']
        : undefined;
      if (!view) {
        throw new Refusal(
          `${JSON.stringify(excerpt(arg(0), 40))} is not a view of advice. Use table, open, counts or json.`,
        );
      }
      const session = look(team, GATE_KINDS);
      // "(none)" would say that nothing blocks.
      if (session.ledgerFault === null || session.advice.length > 0 || arg(0) === 'json') {
        view(session.advice);
      }
      if (session.ledgerFault !== null) process.exitCode = 1;
    },
  },
  'task-revision': {
    usage: 'TASK',
    summary: "Print a task's revision",
    run({ team, arg }) {
      const task = checkTaskId(arg(0));
      print(String(lookAtTask(team, task).task(boardTaskId(task))?.meta?.revision ?? 0));
    },
  },
  'chat-read': {
    usage: 'TASK [AFTER_LINE]',
    summary: "Print a task's chat, then --- and its number of lines",
    run({ team, arg }) {
      const [task, start] = [checkTaskId(arg(0)), checkCount(arg(1) || '0', 'line')];
      const chat = readText(team.root, `${teamFolder(team.team)}/tasks/${task}/back-forth.md`);
      if (chat === null) throw new Failure(`There is no chat for ${task}.`);
      const lines = chat === '' ? [] : chat.replace(/\r?\n$/, '').split(/\r?\n/);
      printLines(start >= lines.length ? ['0'] : [...lines.slice(start), '---', String(lines.length)]);
    },
  },
  'cursor-get': {
    usage: 'AGENT TASK',
    summary: 'Print the line up to which you have read the chat',
    run({ team, arg }) {
      const [agent, task] = [checkAgent(arg(0)), checkTaskId(arg(1))];
      print(String(chatCursor(lookAtTask(team, task), agent, boardTaskId(task))));
    },
  },
  brief: {
    usage: 'NAME',
    summary: 'Print the rules, the task and what is due, as an agent is started with',
    async run({ team, arg }) {
      print(
        (await import('../../briefs/brief.ts')).loadBrief(team, checkAgent(arg(0)), {
          hasPair: hasPairOnPath(team.root),
        }),
      );
    },
  },
  health: {
    usage: '[--strict]',
    summary: 'Report what the console would; --strict fails on a broken rule',
    run: async ({ team, arg }) => (await import('./health.ts')).reportHealth(team, arg(0) === '--strict'),
  },
  'close-check': {
    usage: '',
    summary: 'Say whether the session may be closed',
    run({ team }) {
      const session = look(team, PAIRING_KINDS);
      const reasons = closeReasons(session);
      for (const { text } of closeAdvice(session)) notify(`note: ${text}`);
      if (reasons.length > 0) {
        throw new Failure(['close-check: FAILED', ...reasons.map(({ text }) => text)].join('\n  '));
      }
      print('close-check: OK');
    },
  },
};
