import { requestShutdown } from '../../actions/close-out.ts';
import { findAgent } from '../../board/board.ts';
import { LEAD } from '../../protocols/names.ts';
import { clearCompaction } from '../../protocols/pairing/operations/hand-ins.ts';
import { closeTeam } from '../../protocols/pairing/operations/lifecycle.ts';
import { releaseSeat } from '../../protocols/pairing/operations/seats.ts';
import {
  closeReasons,
  hasRetroFile,
  lacksRetroFile,
  type CloseCode,
  type CloseReason,
} from '../../protocols/pairing/rules/close-check.ts';
import { shutdownRequest } from '../../protocols/pairing/rules/due.ts';
import type { Session } from '../../protocols/pairing/session.ts';
import { count, listed } from '../../platform/words.ts';
import { danger, good, muted, strong, warning } from '../terminal/line.ts';
import type { App } from '../app.ts';
import { confirm } from '../dialogs/confirm.ts';
import { Menu, type Choice } from '../dialogs/menu.ts';
import { openResolve } from './advice.ts';
import { openNudge } from './agents.ts';
import { askForRetros, editRetroFile, writing } from './retros.ts';
import { openAbandon } from './seats.ts';

// ✗ stops the close, ○ is advised, and ✓ is done.

interface Check extends Choice {
  readonly isDone: boolean;
}

const done = (text: string): Check => ({ line: [good('✓ '), muted(text)], isDone: true });
const advised = (text: string, action: Choice['action']): Check => ({
  line: [warning('○ '), text],
  action,
  isDone: false,
});
const failing = (text: string, action: Choice['action']): Check => ({
  line: [danger('✗ '), text],
  action,
  isDone: false,
});

function remedyFor(app: App, { code, subject }: CloseReason): Choice['action'] {
  const remedy = (label: string, run: () => unknown): Choice['action'] =>
    writing(app, label, () => app.attempt(run));
  switch (code) {
    case 'open_objection':
      return remedy('resolve', () => openResolve(app, { advice: subject }));
    case 'ledger_unreadable':
      return undefined;
    case 'driver_lock':
      return remedy(`release ${subject}`, () =>
        releaseSeat({ ...app.team, by: LEAD }, app.session.driverLock?.task ?? '', subject),
      );
    case 'task_active':
      return remedy(`abandon ${subject}`, () => openAbandon(app, { task: subject }));
    case 'compaction_pending':
      return remedy('clear the marker', () => clearCompaction({ ...app.team, by: LEAD }, subject));
    case 'handoff_missing':
    case 'retro_missing': {
      const due = findAgent(app.board, subject)?.due.find(
        (each) => each.code === (code === 'retro_missing' ? 'retro_due' : 'handoff_due'),
      );
      return remedy(`nudge ${subject}`, () => openNudge(app, { agent: subject }, due?.request));
    }
  }
}

function shutdownCheck(app: App, session: Session): Check {
  const present = session.teammates.filter(
    ({ declared, phase }) => declared !== null && phase !== 'shutdown',
  );
  const [first] = present;
  if (!session.isShuttingDown) {
    return advised(
      'Shutdown has not been requested',
      writing(app, 'request shutdown', () =>
        app.attempt(() => requestShutdown(app.team).then(() => 'Shutdown is requested.')),
      ),
    );
  }
  if (!first) return done('Everyone has shut down');
  return advised(
    `${listed(present.map(({ name }) => name))} not shut down yet`,
    writing(app, `nudge ${first.name}`, () =>
      openNudge(app, { agent: first.name }, shutdownRequest(session, first)),
    ),
  );
}

function checks(app: App, session: Session): Check[] {
  const reasons = closeReasons(session);
  const group = (codes: readonly CloseCode[], passed: Check, more: Check[] = []): Check[] => {
    const found = [
      ...reasons
        .filter(({ code }) => codes.includes(code))
        .map((reason) => failing(reason.text, remedyFor(app, reason))),
      ...more,
    ];
    return found.length > 0 ? found : [passed];
  };
  // The protocol's own check cannot see work that has no meta.json.
  const inFlight = session.tasks.filter(({ meta, status }) => meta === null && status === 'in_progress');
  const verifier =
    session.teammates.find(({ name }) => /test|qa/i.test(name)) ??
    session.teammates.find(({ role }) => role === 'advisor');
  const verify = 'Run the final verification, the whole test suite, and report the result.';
  const retroFile = lacksRetroFile(session) ? failing : advised;
  return [
    {
      line: [muted('· '), 'Reminder: have an agent run final verification'],
      isDone: true,
      action: writing(app, 'ask for it', () =>
        app.attempt(() => openNudge(app, { agent: verifier?.name }, verify)),
      ),
    },
    ...group(
      ['open_objection', 'ledger_unreadable'],
      done('No objection is open'),
      app.board.needs
        .filter(({ kind }) => kind === 'unreadable' && session.ledgerFault === null)
        .map(({ text }) => advised(text, undefined)),
    ),
    ...group(
      ['driver_lock', 'task_active'],
      done('No seat is held'),
      inFlight.map(({ id }) =>
        advised(
          `${id} seems to be under way`,
          writing(app, `abandon ${id}`, () => app.attempt(() => openAbandon(app, { task: id }))),
        ),
      ),
    ),
    ...group(
      ['retro_missing'],
      session.retrosRequestedAt === null
        ? advised(
            'Retros have not been requested',
            writing(app, 'request retros', () => askForRetros(app)),
          )
        : done('Every retro is in'),
    ),
    ...group(['compaction_pending', 'handoff_missing'], done('No handoff is owed')),
    shutdownCheck(app, session),
    hasRetroFile(session)
      ? done('RETRO.md is written')
      : retroFile(
          'RETRO.md is not written',
          writing(app, 'draft and edit', () => editRetroFile(app)),
        ),
  ];
}

function closeChoice(app: App, session: Session, menu: Menu): Choice {
  if (session.isClosed) return { line: [good('✓ '), 'The team is closed'] };
  const faults = closeReasons(session).length + Number(lacksRetroFile(session));
  const close = (isForced: boolean, team: App['team']): void =>
    app.attempt(async () => {
      await closeTeam({ ...team, by: LEAD }, isForced);
      app.close(menu);
      return `Closed ${team.team}${isForced ? ' by force' : ''}.`;
    });
  function ask(): void {
    const { team } = app;
    if (faults === 0) {
      confirm(app, 'Close', `Close ${team.team}? This empties the edit log.`, () => close(false, team));
    } else {
      const again = (): void =>
        confirm(
          app,
          'Force the close',
          `Really force it? The close is recorded as forced, and cannot be undone.`,
          () => close(true, team),
        );
      confirm(
        app,
        'Force the close',
        `${count(faults, 'check')} still ${faults === 1 ? 'fails' : 'fail'}. Close ${team.team} anyway?`,
        again,
      );
    }
  }
  return {
    line: ['  ', strong(faults === 0 ? 'Close the team' : `Close anyway, with ${faults} failing`)],
    action: writing(app, faults === 0 ? 'close' : 'force close', ask),
    shortcut: 'c',
  };
}

export function openCloseCheck(app: App): void {
  const now = checks(app, app.session);
  const firstOpen = now.findIndex(({ isDone }) => !isDone);
  const menu: Menu = new Menu({
    title: `Close-check · ${app.session.team}`,
    startAt: firstOpen === -1 ? now.length : firstOpen,
    choices: () =>
      app.board.session ? [...checks(app, app.board.session), closeChoice(app, app.board.session, menu)] : [],
  });
  app.open(menu);
}
