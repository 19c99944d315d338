import { printableLine } from '../platform/sanitize.ts';
import { count, excerpt } from '../platform/words.ts';
import { isEmpty, type Board } from './board.ts';
import { headlineOf } from './headline.ts';

/** The board in one line for the tmux status bar, where `#` would start a style or a command. */
export function statusLine(board: Board): string {
  if (isEmpty(board)) return 'popcorn: no session';
  const { team, task, review, flags, progress, blocking, isInDoubt } = headlineOf(board);
  const parts = [
    team ?? 'popcorn',
    board.session?.isClosed ? 'closed' : task && excerpt(task, 32),
    review?.word,
    progress,
    flags > 0 && count(flags, 'flag'),
    Boolean(board.session?.pausedAt) && 'paused',
    blocking > 0 && `${blocking} blocking`,
    isInDoubt && 'ledger unclear',
    board.needs.length > 0 && `${board.needs.length} for you`,
  ];
  return printableLine(parts.filter(Boolean).join(' | ')).replaceAll('#', '##');
}
