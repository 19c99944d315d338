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
      id: 'close-check',
      keys: ['c'],
      does: 'Close-check, and close the team',
      hint: 'close-check',
      run: (ui) => ui.open(<CloseCheck />),
    },
  ]),
};
