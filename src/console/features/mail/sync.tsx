import { checkHasMailbox } from '../../../protocols/mail/compose.ts';
import { Confirm } from '../../components/Dialog.tsx';
import type { Ui } from '../../ui.ts';

async function sync(ui: Ui): Promise<string> {
  ui.tell('Exchanging mail…', 'muted');
  const { receivedText, syncMail } = await import('../../../actions/mail.ts');
  const synced = await syncMail(ui.root);
  return [...synced.done, receivedText(synced)].join(' ');
}

export function confirmSync(ui: Ui): void {
  checkHasMailbox(ui.board.mail);
  ui.open(
    <Confirm
      title="Sync the mail"
      question="Commit the entries that were written in this clone, push them, and fetch the others'? No other work is committed or pushed."
      onYes={() => sync(ui)}
    />,
  );
}
