import { isSimple } from './simple-text.ts';
import { graphemes, widthOf } from './width.ts';

/** One row of a frame. A wide character's second cell holds the empty string. */
export interface Row {
  readonly source: string;
  readonly chars: readonly string[];
  /** Each cell's SGR parameters, in one fixed order so that equal looks compare equal. */
  readonly styles: readonly string[];
}

const SLOTS = ['bold', 'dim', 'italic', 'underline', 'inverse', 'strike', 'colour', 'background'] as const;
type Look = Partial<Record<(typeof SLOTS)[number], string>>;

const SWITCHES: Record<string, Look> = {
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
  49: { background: '' },
};

/** Ink writes one attribute in each sequence. */
function applied(look: Look, code: string): Look {
  if (code === '' || code === '0') return {};
  return {
    ...look,
    ...(SWITCHES[code] ?? (/^(4|10)\d/.test(code) ? { background: code } : { colour: code })),
  };
}

export function parseRow(source: string, width: number): Row {
  const chars: string[] = [];
  const styles: string[] = [];
  let look: Look = {};
  source.split(/\x1b\[([\d;]*)m/).forEach((part, index) => {
    if (index % 2 === 1) look = applied(look, part);
    if (index % 2 === 1 || part === '') return;
    const style = SLOTS.map((slot) => look[slot])
      .filter(Boolean)
      .join(';');
    // A space looks the same in any colour, and calling it plain saves redrawing it.
    const spaceStyle = look.background || look.inverse || look.underline ? style : '';
    const isOneCellEach = isSimple(part);
    for (const char of graphemes(part)) {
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
  return { source, chars: chars.slice(0, width), styles: styles.slice(0, width) };
}

/** Marks the cell where the terminal's cursor belongs, with an attribute that nothing else uses: overline. */
export function markCaret(text: string): string {
  return `\x1b[53m${text}\x1b[55m`;
}
