// What clients' screens have in common: rows of text, and an input box.

export interface Row {
  readonly text: string;
  /** The text without hints, which clients draw dim. */
  readonly solid: string;
  /** As it was captured, with its colours. */
  readonly styled: string;
}

export interface Box {
  /** The rows just above and below what is typed. */
  readonly top: number;
  readonly bottom: number;
  /** What it holds. Null when keys would not go to it as a message. */
  readonly input: string | null;
}

interface Style {
  readonly isDim: boolean;
  readonly isInverse: boolean;
}

const PLAIN: Style = { isDim: false, isInverse: false };
const CHANGES: Record<string, Partial<Style>> = {
  '': PLAIN,
  0: PLAIN,
  2: { isDim: true },
  22: { isDim: false },
  7: { isInverse: true },
  27: { isInverse: false },
};

function restyled(style: Style, parameters: string): Style {
  // The numbers of a colour would otherwise be taken for styles.
  const codes = parameters.replace(/\b[345]8;(5;\d+|2;\d+;\d+;\d+)/g, 'colour').split(';');
  return codes.reduce((sofar, code) => ({ ...sofar, ...CHANGES[code] }), style);
}

/** Rows as tmux captures them, whose styles run on from one to the next. */
export function parseRows(captured: readonly string[]): Row[] {
  let style = PLAIN;
  return captured.map((row) => {
    const runs: (Style & { text: string })[] = [];
    const withoutLinks = row.replace(/\x1b\][^\x07\x1b]*(\x07|\x1b\\)/g, '');
    for (const [text, parameters] of withoutLinks.matchAll(/\x1b\[([\d;:]*)m|[^\x1b]+/g)) {
      if (parameters === undefined) runs.push({ ...style, text: text.replaceAll('\u00a0', ' ') });
      else style = restyled(style, parameters);
    }
    // A client that draws its own cursor puts it on the first letter of a hint.
    const solid = runs.filter((run, index) => !run.isDim && !(run.isInverse && runs[index + 1]?.isDim));
    return {
      styled: row,
      text: runs.map(({ text }) => text).join(''),
      solid: solid.map(({ text }) => text).join(''),
    };
  });
}

/** It may carry a label, such as a teammate's name. */
function isRule({ text }: Row): boolean {
  return /^─{3,}.*─\s*$/.test(text);
}

/** The box between two rows, whose first begins with `prompt`. */
export function boxBetween(rows: readonly Row[], top: number, bottom: number, prompt: string): Box | null {
  if (top === -1 || !rows[top + 1]?.text.startsWith(prompt)) return null;
  const typed = rows.slice(top + 1, bottom).map(({ solid }) => solid.trimEnd());
  return { top, bottom, input: typed.join('\n').replace(prompt, '').replace(/^ /, '') };
}

/** The last box between two rules. */
export function ruledBox(rows: readonly Row[], prompt: string): Box | null {
  const bottom = rows.findLastIndex(isRule);
  return boxBetween(rows, rows.slice(0, Math.max(bottom, 0)).findLastIndex(isRule), bottom, prompt);
}

/** The words of some rows, however they were wrapped. */
export function flowed(rows: readonly Pick<Row, 'text'>[]): string {
  return rows
    .map(({ text }) => text)
    .join(' ')
    .replace(/\s+/g, ' ')
    .trim();
}

/** The rows inside the last frame of `│`, down to its first choice, and the rows of a frame within that. */
export function framedDialog(
  rows: readonly Row[],
): { words: string[]; inner: string[]; choice: string } | null {
  const texts = rows.map(({ text }) => text.trim());
  const first = texts.findLastIndex((row) => /^│ +([❯●] )?1\. /.test(row));
  if (first === -1) return null;
  const top = texts.slice(0, first).findLastIndex((row) => !row.startsWith('│'));
  const unframed = (row: string): string => row.replace(/^│ ?/, '').replace(/\s*│$/, '');
  const words = texts.slice(top + 1, first).map(unframed);
  const inner = words.filter((row) => row.startsWith('│')).map(unframed);
  return { words, inner, choice: unframed(texts[first] ?? '').replace(/^\W*/, '') };
}
