import { join } from 'node:path';
import type { ReactElement } from 'react';
import { confined } from '../../../files/confine.ts';
import { listed } from '../../../platform/words.ts';
import { LEAD } from '../../../protocols/names.ts';
import { hasRetroFile } from '../../../protocols/pairing/rules/close-check.ts';
import { RETRO_REQUEST } from '../../../protocols/pairing/rules/closing.ts';
import { retroRoll } from '../../../protocols/pairing/rules/notes.ts';
import {
  cell,
  Markdown,
  Menu,
  Reader,
  type Cell,
  type Choice,
  type MenuAction,
} from '../../components/index.ts';
import { useUi, type Ui } from '../../ui.ts';
import { openNudge } from '../agents/nudge.tsx';

export const tick = (isDone: boolean): Cell => (isDone ? cell('✓', 'good') : cell('○', 'warning'));

/** A menu's action that writes, and is therefore left out where nothing may be written. */
export function writing(ui: Ui, word: string, run: () => unknown): MenuAction | undefined {
  return ui.isReadOnly || ui.board.session?.isClosed ? undefined : { word, run };
}

export function retroRequesting(ui: Ui): MenuAction | undefined {
  return writing(ui, 'request retros', async () => {
    const { requestRetros } = await import('../../../actions/close-out.ts');
    const asked = await requestRetros(ui.team);
    return asked?.length ? `Asked ${listed(asked)} for a retro.` : 'Retros are requested.';
  });
}

export async function editRetroFile({ session, team, root, host }: Ui): Promise<string> {
  const { draftRetro } = await import('../../../protocols/pairing/operations/retro-draft.ts');
  const path = hasRetroFile(session)
    ? `${session.folder}/RETRO.md`
    : (await draftRetro({ ...team, by: LEAD })).path;
  await host.edit(confined(root, join(root, path)));
  return `${path} is saved.`;
}

export function Retros(): ReactElement {
  const ui = useUi();
  const { session } = ui.board;
  if (!session) return <Menu title="Retros" choices={[]} />;
  const roll = retroRoll(session);
  const isRequested = session.retrosRequestedAt !== null;
  const agents = roll.map(({ agent, retro, hasHandoff }): Choice => {
    const cells = [tick(retro !== null || hasHandoff), cell(agent)];
    if (retro !== null) {
      const run = (): void => ui.open(<Reader title={`Retro · ${agent}`} body={<Markdown text={retro} />} />);
      return { cells, text: retro, isMarkdown: true, action: { word: 'read', run } };
    }
    if (hasHandoff) return { cells, text: 'left a handoff instead', tone: 'muted' };
    const remind = writing(ui, 'nudge', () => openNudge(ui, { agent }, RETRO_REQUEST));
    return { cells, text: 'not handed in', tone: 'muted', action: isRequested ? remind : undefined };
  });
  const hasFile = hasRetroFile(session);
  const handedIn = roll.filter(({ retro }) => retro !== null).length;
  const choices = [
    isRequested
      ? { text: `Requested: ${handedIn} of ${roll.length} handed in` }
      : { text: 'Retros have not been requested', action: retroRequesting(ui) },
    ...agents,
    {
      cells: [tick(hasFile)],
      text: hasFile ? 'RETRO.md is written' : 'RETRO.md is not written yet',
      action: ui.isReadOnly
        ? undefined
        : { word: hasFile ? 'edit' : 'draft and edit', run: () => editRetroFile(ui) },
      shortcut: 'e',
    },
  ];
  return <Menu title={`Retros · ${session.team}`} choices={choices} />;
}
