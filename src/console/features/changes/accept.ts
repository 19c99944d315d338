import type { Board } from '../../../board/board.ts';
import type { Ui } from '../../ui.ts';
import type { ChangeName } from './change.ts';

/** The task or advice of this change, while it needs the lead to look at its code. */
export function subjectToAccept({ attention }: Board, name: ChangeName | undefined): string | null {
  if (name === undefined || name.kind === 'entry') return null;
  const isNeeded = attention.some(({ remedy }) => remedy.action === 'diff' && remedy.subject === name.id);
  return isNeeded ? name.id : null;
}

export async function accept({ team }: Ui, subject: string): Promise<string> {
  const { acceptCode } = await import('../../../protocols/code/operations/store.ts');
  acceptCode(team, subject);
  return `Accepted ${subject} as it is.`;
}
