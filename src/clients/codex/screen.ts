import type { Dialog, ScreenMarks } from '../adapter.ts';
import { boxBetween, ruledBox, type Box, type Row } from '../screen-rows.ts';

const FOLDED = /^\s*\[… \d+ lines?\]/;

function commandIn(rows: readonly string[]): Dialog['command'] {
  const start = rows.findIndex((row) => row.startsWith('  $ '));
  if (start === -1) return null;
  const lines = rows.slice(start).filter((row) => row.trim() !== '');
  const isFolded = FOLDED.test(lines.at(-1) ?? '');
  const text = (isFolded ? lines.slice(0, -1) : lines).join('\n').slice('  $ '.length);
  return { text, hidden: isFolded ? 'end' : null };
}

function readDialog(screen: readonly Row[]): Dialog | null {
  const rows = screen.map(({ text }) => text.trimEnd());
  const firstChoice = rows.findLastIndex((row) => /^[› ] 1\. Yes/.test(row));
  // The conversation ends at the last row that starts in the first column, and the dialog's are indented.
  const below = rows.slice(0, Math.max(firstChoice, 0)).findLastIndex((row) => /^\S/.test(row));
  const top = rows.findIndex((row, index) => index > below && row.startsWith('  Would you like to'));
  if (top === -1 || top > firstChoice) return null;
  const shown = rows.slice(top, firstChoice);
  const isOnce = /1\. Yes, (proceed|just this once) \(y\)\s*$/.test(rows[firstChoice] ?? '');
  return {
    text: shown.join('\n'),
    command: commandIn(shown),
    allowKey: isOnce ? 'y' : null,
    denyKey: 'Escape',
  };
}

/** Before 0.177 the box has no rules and looks like an earlier prompt, so it is known by holding the cursor. */
function bareBox(rows: readonly Row[], cursorRow: number | null): Box | null {
  const first = rows.findLastIndex(({ text }) => text.startsWith('›'));
  const footer = rows.findLastIndex(({ text }) => text.trim() !== '');
  const bottom = rows.slice(0, footer).findLastIndex(({ text }) => text.trim() === '');
  if (cursorRow === null || cursorRow < first || cursorRow >= bottom) return null;
  const box = boxBetween(rows, first - 1, bottom, '›');
  // An empty box has a hint in it. Another program's bare prompt has none.
  return box?.input === '' && rows[first]?.text.trim() === '›' ? null : box;
}

export const codexScreen: ScreenMarks = {
  findBox: (rows, cursorRow) => ruledBox(rows, '›') ?? bareBox(rows, cursorRow),
  queuesInput: true,
  foldedPaste: /^\[Pasted Content \d+ chars\]$/,
  trustDialog: /Trust and continue|Hooks need review/,
  permissionDialog: /Would you like to .*\? .*1\. Yes/,
  // A symbol, since the rest of a wrapped error is not indented.
  entry: /^[^\x00-\x7f] /,
  failure: /^■ (?!Conversation interrupted)(.*)/,
  interruption: /^■ Conversation interrupted/,
  isWorking: (lastEntry) =>
    /\(\d[\dhms ]* • esc to interrupt\)|\(press esc to interrupt and send/.test(lastEntry),
  readDialog,
};
