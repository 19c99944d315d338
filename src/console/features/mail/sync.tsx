import { checkHasMailbox } from '../../../protocols/mail/compose.ts';
import { confirm } from '../../components/index.ts';
import type { Ui } from '../../ui.ts';

async function sync(ui: Ui): Promise<string> {
  ui.tell('Exchanging mail…', 'muted');
  const { receivedText, syncMail } = await import('../../../actions/mail.ts');
  const synced = await syncMail(ui.root);
  return [...synced.done, receivedText(synced)].join(' ');
}

export function confirmSync(ui: Ui): void {
  checkHasMailbox(ui.board.mail);
  const question =
    "Commit the entries that were written in this clone, push them, and fetch the others'? No other work is committed or pushed.";
  confirm(ui, 'Sync the mail', question, () => sync(ui));
}
