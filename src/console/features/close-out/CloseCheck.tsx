import type { ReactElement } from 'react';
import { findAgent } from '../../../board/board.ts';
import { count, listed } from '../../../platform/words.ts';
import { LEAD } from '../../../protocols/names.ts';
import { clearCompaction } from '../../../protocols/pairing/operations/notes.ts';
import { closeTeam } from '../../../protocols/pairing/operations/lifecycle.ts';
import { releaseSeat } from '../../../protocols/pairing/operations/seats.ts';
import type { Actor } from '../../../protocols/pairing/operations/team-write.ts';
import {
  closeAdvice,
  closeReasons,
  hasRetroFile,
  lacksRetroFile,
} from '../../../protocols/pairing/rules/close-check.ts';
import { shutdownRequest } from '../../../protocols/pairing/rules/closing.ts';
import { verificationText } from '../../../protocols/pairing/rules/verification.ts';
import {
  cell,
  confirm,
  Menu,
  plainText,
  useClose,
  type Choice,
  type MenuAction,
} from '../../components/index.ts';
import { useUi, type Ui } from '../../ui.ts';
import { openNudge } from '../agents/nudge.tsx';
import { openSummary } from '../workflow/summary.tsx';
import { editRetroFile, retroRequesting, tick, writing } from './Retros.tsx';

// ✗ stops the close, ○ is advised, and ✓ is done.

interface Check extends Choice {
  readonly isDone?: boolean;
}

const done = (text: string): Check => ({ cells: [tick(true)], text, tone: 'muted', isDone: true });
const advised = (text: string, action?: MenuAction): Check => ({ cells: [tick(false)], text, action });
const failing = (text: string, action?: MenuAction): Check => ({
  cells: [cell('✗', 'danger')],
  text,
  action,
});
const optional = (text: string, action?: MenuAction): Check => ({
  ...done(text),
  cells: [cell('·', 'muted')],
  action,
});

function remedyFor(ui: Ui, { code, subject }: { code: string; subject: string }): MenuAction | undefined {
  const actor = (): Actor => ({ ...ui.team, by: LEAD });
  const need = ui.board.needs.find((each) => each.subject === `${ui.session.folder}/${subject}`);
  const requestFor = (due: string): string | undefined =>
    findAgent(ui.board, subject)?.due.find((each) => each.code === due)?.request;
  const remind = (due: string): void => openNudge(ui, { agent: subject }, requestFor(due));
  const abandon = [`abandon ${subject}`, () => ui.perform('abandon', { task: subject })] as const;
  const remedies: Partial<Record<string, readonly [word: string, run: () => unknown]>> = {
    open_objection: ['resolve', () => ui.perform('resolve', { advice: subject })],
    ledger_unclear: ['settle', () => ui.perform('settle', { need })],
    ledger_unreadable: ['settle', () => ui.perform('settle', {})],
    unverified: ['verify', () => ui.perform('verify', {})],
    escalation: ['decide', () => ui.perform('decide', { task: subject })],
    driver_lock: [
      `release ${subject}`,
      () => releaseSeat(actor(), ui.session.driverLock?.task ?? '', subject),
    ],
    task_active: abandon,
    in_flight: abandon,
    compaction_pending: ['clear the marker', () => clearCompaction(actor(), subject)],
    handoff_missing: [`nudge ${subject}`, () => remind('handoff_due')],
    retro_missing: [`nudge ${subject}`, () => remind('retro_due')],
    retro_unfilled: ['edit', () => editRetroFile(ui)],
  };
  const remedy = remedies[code];
  return remedy && writing(ui, ...remedy);
}

function shutdownCheck(ui: Ui): Check {
  const { session } = ui;
  const present = session.teammates.filter(
    ({ declared, phase }) => declared !== null && phase !== 'shutdown',
  );
  const [first] = present;
  async function request(): Promise<string> {
    const { requestShutdown } = await import('../../../actions/close-out.ts');
    await requestShutdown(ui.team);
    return 'Shutdown is requested.';
  }
  if (!session.isShuttingDown) {
    return advised('Shutdown has not been requested', writing(ui, 'request shutdown', request));
  }
  if (!first) return done('Everyone has shut down');
  const remind = (): void => openNudge(ui, { agent: first.name }, shutdownRequest(session, first));
  const names = listed(present.map(({ name }) => name));
  return advised(`${names} not shut down yet`, writing(ui, `nudge ${first.name}`, remind));
}

/** For a team that has no verification of its own. */
function verificationReminder(ui: Ui): Check {
  const { teammates } = ui.session;
  const verifier =
    teammates.find(({ name }) => /test|qa/i.test(name)) ?? teammates.find(({ role }) => role === 'advisor');
  const request = 'Run the final verification, the whole test suite, and report the result.';
  const action = writing(ui, 'ask for it', () => openNudge(ui, { agent: verifier?.name }, request));
  return optional('Reminder: have an agent run final verification', action);
}

/** In the order of closing. Each step shows what is wrong with it, or else its own line. */
function checks(ui: Ui): Check[] {
  const { session } = ui;
  const { verification } = session;
  const verified = verification
    ? done(`Verification: ${verificationText(verification)}`)
    : verificationReminder(ui);
  const retros =
    session.retrosRequestedAt === null
      ? advised('Retros have not been requested', retroRequesting(ui))
      : done('Every retro is in');
  const unwritten = lacksRetroFile(session) ? failing : advised;
  const retroFile = hasRetroFile(session)
    ? done('RETRO.md is written')
    : unwritten(
        'RETRO.md is not written',
        writing(ui, 'draft and edit', () => editRetroFile(ui)),
      );
  const steps: [codes: string[], otherwise: Check][] = [
    [['unverified'], verified],
    [['open_objection', 'ledger_unreadable', 'ledger_unclear'], done('No objection is open')],
    [['driver_lock', 'task_active', 'in_flight'], done('No seat is held')],
    [['retro_missing'], retros],
    [['compaction_pending', 'handoff_missing'], done('No handoff is owed')],
    [[], shutdownCheck(ui)],
    [['retro_unfilled'], retroFile],
  ];
  const reasons = closeReasons(session);
  const advice = closeAdvice(session);
  const faults = (isMeant: (code: string) => boolean): Check[] => [
    ...reasons
      .filter(({ code }) => isMeant(code))
      .map((each) => failing(plainText(each.text), remedyFor(ui, each))),
    ...advice.filter(({ code }) => isMeant(code)).map((each) => advised(each.text, remedyFor(ui, each))),
  ];
  return [
    ...faults((code) => !steps.some(([codes]) => codes.includes(code))),
    ...steps.flatMap(([codes, otherwise]) => {
      const own = faults((code) => codes.includes(code));
      return own.length > 0 ? own : otherwise;
    }),
  ];
}

const SUMMARY: Check = {
  ...optional('The technical summary, for whoever asked for the work', { word: 'summary', run: openSummary }),
  shortcut: 's',
};

function closeChoice(ui: Ui, closeMenu: () => void): Choice {
  const { session } = ui;
  if (session.isClosed) return { cells: [tick(true)], text: 'The team is closed' };
  const faults = closeReasons(session).length + Number(lacksRetroFile(session));
  async function close(): Promise<string> {
    await closeTeam({ ...ui.team, by: LEAD }, faults > 0);
    closeMenu();
    return `Closed ${session.team}${faults > 0 ? ' by force' : ''}.`;
  }
  const line = { cells: [cell(' ')], tone: 'strong', shortcut: 'c' } as const;
  const ask = (): void => confirm(ui, 'Close', `Close ${session.team}? This cannot be undone.`, close);
  if (faults === 0) return { ...line, text: 'Close the team', action: writing(ui, 'close', ask) };
  const stillFail = `${count(faults, 'check')} still ${faults === 1 ? 'fails' : 'fail'}. Close ${session.team} anyway?`;
  const really = 'Really force it? The close is recorded as forced, and cannot be undone.';
  const askTwice = (): void =>
    confirm(ui, 'Force the close', stillFail, () => confirm(ui, 'Force the close', really, close));
  return {
    ...line,
    text: `Close anyway, with ${faults} failing`,
    action: writing(ui, 'force close', askTwice),
  };
}

export function CloseCheck(): ReactElement {
  const ui = useUi();
  const close = useClose();
  const choices: Check[] = ui.board.session ? [...checks(ui), SUMMARY, closeChoice(ui, close)] : [];
  const title = `Close-check · ${ui.board.session?.team ?? ''}`;
  return <Menu title={title} choices={choices} startAt={choices.findIndex(({ isDone }) => !isDone)} />;
}
