import type { Dialog, PromptReader } from '../prompt-reader.ts';

const FOLDED = /^\s*\[… \d+ lines?\]/;

function commandIn(rows: readonly string[]): Dialog['command'] {
  const start = rows.findIndex((row) => row.startsWith('  $ '));
  if (start === -1) return null;
  const lines = rows.slice(start).filter((row) => row.trim() !== '');
  const isFolded = FOLDED.test(lines.at(-1) ?? '');
  const text = (isFolded ? lines.slice(0, -1) : lines).join('\n').slice('  $ '.length);
  return { text, hidden: isFolded ? 'end' : null };
}

export const codexPrompt: PromptReader = (rows) => {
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
};
