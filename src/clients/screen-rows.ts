// What both clients' screens have in common: rows of text, and an input box between two rules.

export interface Row {
  readonly text: string;
  /** The text without hints, which clients draw dim. */
  readonly solid: string;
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
    return { text: runs.map(({ text }) => text).join(''), solid: solid.map(({ text }) => text).join('') };
  });
}

/** It may carry a label, such as a teammate's name. */
function isRule({ text }: Row): boolean {
  return /^─{3,}.*─\s*$/.test(text);
}

/** Where the last box's two rules are. */
export function findBox(rows: readonly Row[]): { top: number; bottom: number } | null {
  const bottom = rows.findLastIndex(isRule);
  const top = rows.slice(0, Math.max(bottom, 0)).findLastIndex(isRule);
  return top === -1 ? null : { top, bottom };
}
