import { HOME } from '../../store.ts';
import { inGroup, type Feature } from '../../ui.ts';
import { CloseCheck } from './CloseCheck.tsx';
import { Retros } from './Retros.tsx';

export const closeOut: Feature = {
  commands: inGroup('Leading', { needs: 'team', hintedIn: [HOME] }, [
    {
      id: 'retros',
      keys: ['r'],
      does: 'Retros: request, read, draft RETRO.md',
      hint: 'retros',
      run: (ui) => ui.open(<Retros />),
    },
    {
      id: 'finish',
      keys: ['$'],
      does: 'Finish the team: verify, retros, close, review, and perhaps merge',
      hint: 'finish',
      writes: true,
      isApt: ({ board }) => board.needs.some(({ kind }) => kind === 'finished'),
      run: async (ui) => (await import('./finish.tsx')).openFinish(ui),
    },
    {
      id: 'close-check',
      keys: ['c'],
      does: 'Close-check, and close the team',
      hint: 'close-check',
      run: (ui) => ui.open(<CloseCheck />),
    },
  ]),
};
