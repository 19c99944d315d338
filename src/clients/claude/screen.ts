import type { Dialog, ScreenMarks } from '../adapter.ts';
import { ruledBox, type Row } from '../screen-rows.ts';

// What is asked about is always indented, so it cannot pass for one of these rules.
const TOP = /^─{3}/;
const INNER_RULE = /^╌{3}/;

function commandIn(rows: readonly string[], isWhole: boolean): Dialog['command'] {
  const end = rows.findLastIndex((row) => INNER_RULE.test(row));
  const start = rows.slice(0, Math.max(end, 0)).findLastIndex((row) => INNER_RULE.test(row));
  if (end === -1 || (isWhole && !rows[0]?.trim().startsWith('Bash command'))) return null;
  const text = rows
    .slice(start + 1, end)
    .map((row) => row.replace(/^ │/, ''))
    .join('\n');
  return { text, hidden: start === -1 ? 'start' : null };
}

function readDialog(screen: readonly Row[]): Dialog | null {
  const rows = screen.map(({ text }) => text.trimEnd());
  const firstChoice = rows.findLastIndex((row) => /^ [❯ ] 1\. Yes/.test(row));
  if (firstChoice === -1) return null;
  const top = rows.slice(0, firstChoice).findLastIndex((row) => TOP.test(row));
  const shown = rows.slice(top + 1, firstChoice);
  const text = shown.filter((row) => !INNER_RULE.test(row)).join('\n');
  // After Tab a choice is a text field, which would take the key as text.
  const isAmending = rows.slice(firstChoice).some((row) => /^ ❯ \d\. (Yes|No), and tell/.test(row));
  const isPlainYes = /1\. Yes\s*$/.test(rows[firstChoice] ?? '') && !isAmending;
  return {
    text,
    command: /Do you want to proceed\?\s*$/.test(text) ? commandIn(shown, top !== -1) : null,
    allowKey: isPlainYes ? '1' : null,
    denyKey: 'Escape',
  };
}

export const claudeScreen: ScreenMarks = {
  // In shell mode it is a `!`.
  findBox: (rows) => ruledBox(rows, '❯'),
  queuesInput: true,
  foldedPaste: /^\[Pasted text #\d+[^\]]*\]$/,
  trustDialog: /Yes, I trust this/,
  permissionDialog: /Do you want to .*\? ❯? ?1\. Yes/,
  entry: /^\S|^\s+⎿\s+Interrupted/,
  failure: /^\S (API Error.*|You[’']ve (?:hit|reached) your .*limit.*)/,
  interruption: /^⎿ Interrupted/,
  // A user's own status line may take the footer's place.
  isWorking: (lastEntry, footer) =>
    footer.includes('esc to interrupt') || /^[·✢✳✶✻✽*] [^.]+…/.test(lastEntry),
  readDialog,
};
