import { printable } from '../../platform/sanitize.ts';
import { graphemes } from '../terminal/width.ts';
import type { Press } from './keys.ts';

/** Text being typed. The caret stands before `text[caret]`. */
export interface Draft {
  readonly text: string;
  readonly caret: number;
}

type Motion = (draft: Draft) => number;

const before = ({ text, caret }: Draft, most: number): string => text.slice(Math.max(0, caret - most), caret);
const after = ({ text, caret }: Draft, most: number): string => text.slice(caret, caret + most);

const characterBack: Motion = (draft) => draft.caret - (graphemes(before(draft, 64)).at(-1)?.length ?? 0);
export const characterOn: Motion = (draft) => draft.caret + (graphemes(after(draft, 64))[0]?.length ?? 0);
const wordBack: Motion = (draft) => draft.caret - (/\S*\s*$/.exec(before(draft, 200))?.[0].length ?? 0);
const wordOn: Motion = (draft) => draft.caret + (/^\s*\S*/.exec(after(draft, 200))?.[0].length ?? 0);
const lineStart: Motion = ({ text, caret }) => text.slice(0, caret).lastIndexOf('\n') + 1;
const lineEnd: Motion = ({ text, caret }) => `${text}\n`.indexOf('\n', caret);

const MOVES: Partial<Record<string, Motion>> = {
  left: characterBack,
  'ctrl+b': characterBack,
  right: characterOn,
  'ctrl+f': characterOn,
  'ctrl+left': wordBack,
  'alt+left': wordBack,
  'alt+b': wordBack,
  'ctrl+right': wordOn,
  'alt+right': wordOn,
  'alt+f': wordOn,
  home: lineStart,
  'ctrl+a': lineStart,
  end: lineEnd,
  'ctrl+e': lineEnd,
};

const DELETIONS: Partial<Record<string, Motion>> = {
  backspace: characterBack,
  delete: characterOn,
  'ctrl+d': characterOn,
  'ctrl+w': wordBack,
  'alt+backspace': wordBack,
  'alt+d': wordOn,
  'ctrl+u': lineStart,
  'ctrl+k': lineEnd,
};

const LINE_BREAKS = ['alt+enter', 'shift+enter', 'ctrl+enter', 'ctrl+j'];

function replaced({ text, caret }: Draft, reach: number, inserted: string): Draft {
  const start = text.slice(0, Math.min(caret, reach)) + inserted;
  return { text: start + text.slice(Math.max(caret, reach)), caret: start.length };
}

/** The same column of the line above or below, or null where there is none. */
function lineMove(draft: Draft, direction: 'up' | 'down'): Draft | null {
  const neighbour = { ...draft, caret: direction === 'up' ? lineStart(draft) - 1 : lineEnd(draft) + 1 };
  if (neighbour.caret < 0 || neighbour.caret > draft.text.length) return null;
  const column = graphemes(draft.text.slice(lineStart(draft), draft.caret)).length;
  const line = graphemes(draft.text.slice(lineStart(neighbour), lineEnd(neighbour)));
  return { ...draft, caret: lineStart(neighbour) + line.slice(0, column).join('').length };
}

/** The draft after a key, with the editing keys of a shell. Null when the key is not one for editing. */
export function edited(draft: Draft, { name, text }: Press): Draft | null {
  if (text !== '') return replaced(draft, draft.caret, printable(text));
  if (LINE_BREAKS.includes(name)) return replaced(draft, draft.caret, '\n');
  if (name === 'up' || name === 'down') return lineMove(draft, name);
  const move = MOVES[name];
  if (move) return { ...draft, caret: move(draft) };
  const deletion = DELETIONS[name];
  return deletion ? replaced(draft, deletion(draft), '') : null;
}
