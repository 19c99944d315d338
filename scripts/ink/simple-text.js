// ICU takes long to load and to ask, and is needed only for text that is not simple. These answer as it would.
import { isSimple } from '../../src/console/terminal/simple-text.ts';

const STYLE = /\x1b\[[\d;]*m/g;
let icu;

function oneByOne(text) {
  const segments = text.split('').map((segment, index) => ({ segment, index }));
  return Object.assign(segments, { containing: (index) => segments[index] });
}

export const segmenter = {
  segment(text) {
    if (isSimple(text.replaceAll('\x1b', ''))) return oneByOne(text);
    icu ??= new Intl.Segmenter();
    return icu.segment(text);
  },
};

/** Null when only string-width can tell. */
export function simpleWidth(text, { countAnsiEscapeCodes = false, ambiguousIsNarrow = true } = {}) {
  const plain = text.includes('\x1b') && !countAnsiEscapeCodes ? text.replace(STYLE, '') : text;
  return ambiguousIsNarrow && isSimple(plain) ? plain.length : null;
}
