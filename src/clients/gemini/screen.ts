import type { Dialog, ScreenMarks } from '../adapter.ts';
import { boxBetween, framedDialog, type Box, type Row } from '../screen-rows.ts';

/** In shell mode the mark is a `!`, and where all is allowed a `*`. */
const PROMPT = /^ [>*]( |$)/;
const HINT = /^ [>*] {3}Type your message/;

/**
 * A band between half blocks, rules or blank rows, by the colours that the terminal has. Earlier prompts look
 * the same, but have no rule a few rows above them.
 */
function findBox(rows: readonly Row[]): Box | null {
  const first = rows.findLastIndex(({ text }) => PROMPT.test(text));
  const line = rows[first]?.text ?? '';
  const edge = /^[▄─]{3}/.test(rows[first - 1]?.text ?? '') ? /^[▀─]{3}/ : /^\s*$/;
  const bottom = rows.findIndex(({ text }, index) => index > first && edge.test(text));
  const isBelowRule = rows
    .slice(Math.max(0, first - 5), Math.max(0, first))
    .some(({ text }) => /^─{3}/.test(text));
  const isInShellMode = rows.slice(first + 1).some(({ text }) => text.startsWith(' ! '));
  if (bottom === -1 || isInShellMode || !(isBelowRule || HINT.test(line))) return null;
  const box = boxBetween(rows, first - 1, bottom, line.slice(0, 2));
  // It shows the hint whenever it is empty, so without one there is a draft, if only of blank lines.
  return box && { ...box, input: HINT.test(line) ? '' : box.input || '\n' };
}

function readDialog(rows: readonly Row[]): Dialog | null {
  const dialog = framedDialog(rows);
  if (dialog === null) return null;
  const text = dialog.words.join('\n');
  return {
    text,
    command: /^Allow execution of/m.test(text) ? { text: dialog.inner.join('\n'), hidden: null } : null,
    allowKey: dialog.choice === '1. Allow once' ? '1' : null,
    denyKey: 'Escape',
  };
}

export const geminiScreen: ScreenMarks = {
  findBox,
  queuesInput: false,
  mayDropEnter: true,
  foldedPaste: /^\[Pasted Text: [^\]]*\]$/,
  hasUnreportedDialogs: true,
  trustDialog: /1\. Trust folder/,
  permissionDialog: /│ (● )?1\. Allow once/,
  entry: /^ ?[^\w\s─] /,
  interruption: /^ℹ Request cancelled/,
  isWorking: (lastEntry) => /\(esc to cancel|^[⠀-⣿] /.test(lastEntry),
  readDialog,
};
