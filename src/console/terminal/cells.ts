import { isSimple } from './simple-text.ts';
import { graphemes, widthOf } from './width.ts';

/** One row of a frame. A wide character's second cell holds the empty string. */
export interface Row {
  readonly source: string;
  readonly chars: readonly string[];
  /** Each cell's SGR parameters, in one fixed order so that equal styles compare equal. */
  readonly styles: readonly string[];
  /** The cell that markCaret marked, if any. */
  readonly caret: number | null;
}

const SLOTS = ['bold', 'dim', 'italic', 'underline', 'inverse', 'strike', 'colour', 'background'] as const;
type Attributes = Partial<Record<(typeof SLOTS)[number], string>>;

const SWITCHES: Record<string, Attributes> = {
  1: { bold: '1' },
  2: { dim: '2' },
  3: { italic: '3' },
  9: { strike: '9' },
  23: { italic: '' },
  29: { strike: '' },
  4: { underline: '4' },
  7: { inverse: '7' },
  22: { bold: '', dim: '' },
  24: { underline: '' },
  27: { inverse: '' },
  39: { colour: '' },
  55: {},
  49: { background: '' },
};

/** Ink writes one attribute in each sequence. */
function applied(attributes: Attributes, code: string): Attributes {
  if (code === '' || code === '0') return {};
  return {
    ...attributes,
    ...(SWITCHES[code] ?? (/^(4|10)\d/.test(code) ? { background: code } : { colour: code })),
  };
}

export function parseRow(source: string, width: number): Row {
  const chars: string[] = [];
  const styles: string[] = [];
  let attributes: Attributes = {};
  let caret: number | null = null;
  source.split(/\x1b\[([\d;]*)m/).forEach((part, index) => {
    if (index % 2 === 1 && part === '53') caret ??= chars.length;
    else if (index % 2 === 1) attributes = applied(attributes, part);
    if (index % 2 === 1 || part === '') return;
    const style = SLOTS.map((slot) => attributes[slot])
      .filter(Boolean)
      .join(';');
    // A space looks the same in any colour, and calling it plain saves redrawing it.
    const spaceStyle = attributes.background || attributes.inverse || attributes.underline ? style : '';
    const isOneCellEach = isSimple(part);
    for (const char of graphemes(part.replaceAll('\u00a0', ' '))) {
      for (let cell = 0, cells = isOneCellEach ? 1 : widthOf(char); cell < cells; cell += 1) {
        chars.push(cell === 0 ? char : '');
        styles.push(char === ' ' ? spaceStyle : style);
      }
    }
  });
  while (chars.length < width) {
    chars.push(' ');
    styles.push('');
  }
  return { source, chars: chars.slice(0, width), styles: styles.slice(0, width), caret };
}

/** Marks the cell where the terminal's cursor belongs, with an attribute that nothing else uses: overline. */
export function markCaret(text: string): string {
  return `\x1b[53m${text}\x1b[55m`;
}
