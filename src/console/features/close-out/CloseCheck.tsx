import type { ReactElement } from 'react';
import { findAgent } from '../../../board/board.ts';
import { count, listed } from '../../../platform/words.ts';
import { LEAD } from '../../../protocols/names.ts';
import { clearCompaction } from '../../../protocols/pairing/operations/hand-ins.ts';
import { closeTeam } from '../../../protocols/pairing/operations/lifecycle.ts';
import { releaseSeat } from '../../../protocols/pairing/operations/seats.ts';
import {
  closeAdvice,
  closeReasons,
  hasRetroFile,
  lacksRetroFile,
} from '../../../protocols/pairing/rules/close-check.ts';
import { shutdownRequest } from '../../../protocols/pairing/rules/due.ts';
import { verificationText } from '../../../protocols/pairing/rules/verification.ts';
import { Confirm, useClose } from '../../components/Dialog.tsx';
import { Menu, type Choice, type MenuAction } from '../../components/Menu.tsx';
import { cell } from '../../components/Row.tsx';
import { useUi, type Ui } from '../../ui.ts';
import { openNudge } from '../agents/nudge.tsx';
import { openSummary } from '../workflow/summary.tsx';
import { askForRetros, editRetroFile, tick, writing } from './Retros.tsx';

// ✗ stops the close, ○ is advised, and ✓ is done.

interface Check extends Choice {
  readonly isDone?: boolean;
}

const done = (text: string): Check => ({ cells: [tick(true)], text, tone: 'muted', isDone: true });
const advised = (text: string, action?: MenuAction): Check => ({ cells: [tick(false)], text, action });
const failing = (text: string, action?: MenuAction): Check => ({
  cells: [cell('✗', 1, 'danger')],
  text,
  action,
});

function remedyFor(ui: Ui, { code, subject }: { code: string; subject: string }): MenuAction | undefined {
  const actor = (): Parameters<typeof closeTeam>[0] => ({ ...ui.team, by: LEAD });
  const need = ui.board.needs.find((each) => each.subject === `${ui.session.folder}/${subject}`);
  const remind = (due: string): void =>
    openNudge(
      ui,
      { agent: subject },
      findAgent(ui.board, subject)?.due.find((each) => each.code === due)?.request,
    );
  const abandon = [`abandon ${subject}`, () => ui.perform('abandon', { task: subject })] as const;
  const remedies: Partial<Record<string, readonly [label: string, run: () => unknown]>> = {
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
  return advised(
    `${listed(present.map(({ name }) => name))} not shut down yet`,
    writing(ui, `nudge ${first.name}`, remind),
  );
}

/** For a team that has no verification of its own. */
function verificationReminder(ui: Ui): Check {
  const { teammates } = ui.session;
  const verifier =
    teammates.find(({ name }) => /test|qa/i.test(name)) ?? teammates.find(({ role }) => role === 'advisor');
  const request = 'Run the final verification, the whole test suite, and report the result.';
  const action = writing(ui, 'ask for it', () => openNudge(ui, { agent: verifier?.name }, request));
  return {
    cells: [cell('·', 1, 'muted')],
    text: 'Reminder: have an agent run final verification',
    isDone: true,
    action,
  };
}

function checks(ui: Ui): Check[] {
  const { session } = ui;
  const found = [
    ...closeReasons(session).map((each) => ({
      code: each.code,
      check: failing(each.text, remedyFor(ui, each)),
    })),
    ...closeAdvice(session).map((each) => ({
      code: each.code,
      check: advised(each.text, remedyFor(ui, each)),
    })),
  ];
  const askedForRetros = session.retrosRequestedAt !== null;
  const retroFile = lacksRetroFile(session) ? failing : advised;
  const groups: { codes: string[]; otherwise: Check }[] = [
    {
      codes: ['unverified'],
      otherwise: session.verification
        ? done(`Verification: ${verificationText(session.verification)}`)
        : verificationReminder(ui),
    },
    {
      codes: ['open_objection', 'ledger_unreadable', 'ledger_unclear'],
      otherwise: done('No objection is open'),
    },
    { codes: ['driver_lock', 'task_active', 'in_flight'], otherwise: done('No seat is held') },
    {
      codes: ['retro_missing'],
      otherwise: askedForRetros
        ? done('Every retro is in')
        : advised(
            'Retros have not been requested',
            writing(ui, 'request retros', () => askForRetros(ui)),
          ),
    },
    { codes: ['compaction_pending', 'handoff_missing'], otherwise: done('No handoff is owed') },
    { codes: [], otherwise: shutdownCheck(ui) },
    {
      codes: ['retro_unfilled'],
      otherwise: hasRetroFile(session)
        ? done('RETRO.md is written')
        : retroFile(
            'RETRO.md is not written',
            writing(ui, 'draft and edit', () => editRetroFile(ui)),
          ),
    },
  ];
  const others = found.filter(({ code }) => !groups.some(({ codes }) => codes.includes(code)));
  return [
    ...others.map(({ check }) => check),
    ...groups.flatMap(({ codes, otherwise }) => {
      const own = found.filter(({ code }) => codes.includes(code)).map(({ check }) => check);
      return own.length > 0 ? own : otherwise;
    }),
  ];
}

const SUMMARY: Check = {
  cells: [cell('·', 1, 'muted')],
  text: 'The technical summary, for whoever asked for the work',
  isDone: true,
  action: { label: 'summary', run: openSummary },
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
  const ask = (title: string, question: string, onYes: () => unknown) => (): void =>
    ui.open(<Confirm title={title} question={question} onYes={onYes} />);
  const stillFail = `${count(faults, 'check')} still ${faults === 1 ? 'fails' : 'fail'}. Close ${session.team} anyway?`;
  const really = ask(
    'Force the close',
    'Really force it? The close is recorded as forced, and cannot be undone.',
    close,
  );
  return {
    cells: [cell(' ')],
    text: faults === 0 ? 'Close the team' : `Close anyway, with ${faults} failing`,
    tone: 'strong',
    action:
      faults === 0
        ? writing(ui, 'close', ask('Close', `Close ${session.team}? This cannot be undone.`, close))
        : writing(ui, 'force close', ask('Force the close', stillFail, really)),
    shortcut: 'c',
  };
}

export function CloseCheck(): ReactElement {
  const ui = useUi();
  const close = useClose();
  const choices: Check[] = ui.board.session ? [...checks(ui), SUMMARY, closeChoice(ui, close)] : [];
  const title = `Close-check · ${ui.board.session?.team ?? ''}`;
  return <Menu title={title} choices={choices} startAt={choices.findIndex(({ isDone }) => !isDone)} />;
}
