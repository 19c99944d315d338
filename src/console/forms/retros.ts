import { join } from 'node:path';
import { requestRetros } from '../../actions/close-out.ts';
import { LEAD } from '../../protocols/names.ts';
import { draftRetro } from '../../protocols/pairing/operations/retro-draft.ts';
import { hasRetroFile } from '../../protocols/pairing/rules/close-check.ts';
import { retroRequest } from '../../protocols/pairing/rules/due.ts';
import { retroRoll } from '../../protocols/pairing/rules/hand-ins.ts';
import { confined } from '../../files/confine.ts';
import { listed } from '../../platform/words.ts';
import { cell, good, muted, paragraph, warning } from '../terminal/line.ts';
import type { App } from '../app.ts';
import { Menu, type Choice } from '../dialogs/menu.ts';
import { Reader } from '../dialogs/reader.ts';
import { widest } from '../phrases.ts';
import { openNudge } from './agents.ts';

/** A menu's action that writes, and is therefore left out where nothing may be written. */
export function writing(app: App, label: string, run: () => void): Choice['action'] {
  return app.isReadOnly || app.board.session?.isClosed ? undefined : { label, run };
}

export function askForRetros(app: App): void {
  app.attempt(async () => {
    const asked = await requestRetros(app.team);
    return asked?.length ? `Asked ${listed(asked)} for a retro.` : 'Retros are requested.';
  });
}

export function editRetroFile(app: App): void {
  app.attempt(async () => {
    const path = hasRetroFile(app.session)
      ? `${app.session.folder}/RETRO.md`
      : (await draftRetro({ ...app.team, by: LEAD })).path;
    await app.host.edit(confined(app.root, join(app.root, path)));
    return `${path} is saved.`;
  });
}

function choices(app: App): Choice[] {
  const { session } = app.board;
  if (!session) return [];
  const roll = retroRoll(session);
  const isRequested = session.retrosRequestedAt !== null;
  const nameWidth = widest(
    roll.map(({ agent }) => agent),
    14,
  );
  const handedIn = roll.filter(({ retro }) => retro !== null).length;
  const agents = roll.map(({ agent, retro, hasHandoff }): Choice => {
    if (retro !== null) {
      const read = (): void =>
        app.open(new Reader(app, { title: `Retro · ${agent}`, lines: (width) => paragraph(retro, width) }));
      return { line: [good('✓ '), cell(agent, nameWidth), retro], action: { label: 'read', run: read } };
    }
    const remind =
      isRequested && !hasHandoff
        ? writing(app, 'nudge', () => openNudge(app, { agent }, retroRequest(session, agent)))
        : undefined;
    return {
      line: [
        hasHandoff ? good('✓ ') : warning('○ '),
        cell(agent, nameWidth),
        muted(hasHandoff ? 'left a handoff instead' : 'not handed in'),
      ],
      action: remind,
    };
  });
  const hasFile = hasRetroFile(session);
  return [
    isRequested
      ? { line: [`Requested: ${handedIn} of ${roll.length} handed in`] }
      : {
          line: ['Retros have not been requested'],
          action: writing(app, 'request retros', () => askForRetros(app)),
        },
    ...agents,
    {
      line: [
        hasFile ? good('✓ ') : warning('○ '),
        'RETRO.md',
        muted(hasFile ? ' is written' : ' is not written yet'),
      ],
      action: app.isReadOnly
        ? undefined
        : { label: hasFile ? 'edit' : 'draft and edit', run: () => editRetroFile(app) },
      shortcut: 'e',
    },
  ];
}

export function openRetros(app: App): void {
  app.open(new Menu({ title: `Retros · ${app.session.team}`, choices: () => choices(app) }));
}
