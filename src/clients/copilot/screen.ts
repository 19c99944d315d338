import type { Dialog, ScreenMarks } from '../adapter.ts';
import { flowed, framedDialog, ruledBox, type Box, type Row } from '../screen-rows.ts';

const WORKING = /\besc (interrupt|cancel)\b|^[○◎◉●] /;
const FOOTER = /\/ commands|@ files|open sidebar|Manual Approval/;

/** Its box is like Claude Code's, so the footer tells them apart. */
function findBox(rows: readonly Row[]): Box | null {
  const box = ruledBox(rows, '❯');
  const footer = box === null ? '' : flowed(rows.slice(box.bottom + 1));
  return FOOTER.test(footer) || WORKING.test(footer) ? box : null;
}

function readDialog(rows: readonly Row[]): Dialog | null {
  const dialog = framedDialog(rows);
  if (dialog === null) return null;
  const text = dialog.words.join('\n');
  const isCommand = /Do you want to run this command\?\s*$/.test(text);
  return {
    text,
    command: isCommand ? { text: dialog.inner.join('\n'), hidden: null } : null,
    // Enter may be on "remember".
    allowKey: dialog.choice === '1. Yes' ? '1' : null,
    denyKey: 'Escape',
  };
}

export const copilotScreen: ScreenMarks = {
  findBox,
  queuesInput: false,
  foldedPaste: /^\[Paste #\d+[^\]]*\]$/,
  hasUnreportedDialogs: true,
  withdrawsPrompt: true,
  trustDialog: /Confirm folder trust/,
  permissionDialog: /│ Do you want to [^?]*\? [│ ]*(❯ )?1\. Yes/,
  entry: /^ [^\w\s/~] /,
  failure: /^✗ (\d{3} [^┃]*)/,
  interruption: /^● Operation cancelled/,
  isWorking: (_, footer) => WORKING.test(footer),
  readDialog,
};
