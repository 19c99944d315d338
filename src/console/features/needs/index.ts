import type { Board } from '../../../board/board.ts';
import { confined } from '../../../files/confine.ts';
import type { Need } from '../../../protocols/report.ts';
import { selected, type Subject } from '../../subject.ts';
import { inGroup, type Feature, type Ui } from '../../ui.ts';

/** A remedy is the command of the same name, with this as its subject. */
export function remedySubject(need: Need, { mail }: Board): Subject {
  const { remedy } = need;
  const post = remedy.action === 'reply' ? mail.posts.find(({ id }) => id === remedy.post) : undefined;
  return { ...(need.kind === 'objection' && { advice: need.subject }), ...remedy, need, post };
}

function firstRemedy(ui: Ui): void {
  const [need] = ui.board.needs;
  if (need) ui.perform(need.remedy.action, remedySubject(need, ui.board));
  else ui.tell('Nothing needs you.');
}

export const needs: Feature = {
  commands: inGroup('Leading', { writes: true, needs: 'project' }, [
    { id: 'remedy', keys: ['!'], does: 'Act on the first thing that needs you', run: firstRemedy },
    {
      id: 'edit',
      keys: ['e'],
      does: 'Open the file of the selected warning in $EDITOR',
      hint: 'open file',
      isAbout: ({ file, loop }) => file !== undefined && loop === undefined,
      run: (ui, { file }) => ui.host.edit(confined(ui.root, selected(file, 'a warning'))),
    },
  ]),
};
