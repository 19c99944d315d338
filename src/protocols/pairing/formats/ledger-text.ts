import { escapeText } from '../../../files/reading/escaping.ts';
import { excerpt, linesOf } from '../../../platform/words.ts';
import { BULLET, isBoldLine, readAdviceLine, readField } from './advice-lines.ts';
import { objectionsIn } from './suspects.ts';

// What we append to ADVICE.md. Text that an agent gives us never reads back as anything but text.

/** Lines that the reader could take for more than text, and which the writer therefore escapes. */
export function isLedgerStructure(line: string): boolean {
  return (
    objectionsIn(line).length > 0 ||
    /#\s*OBJECTION\b/i.test(line) ||
    // Earlier releases escaped these too, and their backslash must still come off.
    /^\W*(\d+[.)]\W*)?(objection\b|obj[\s_\u2010-\u2013-]+\w*\d)/i.test(line) ||
    (BULLET.test(line) && readField(line) !== null) ||
    /^\s*(-{3,}|={3,})$/.test(line.trimEnd()) ||
    (isBoldLine(line.trimEnd()) && readAdviceLine(line) !== null)
  );
}

/** A backslash before `n` would read as what `echo` leaves, so a space goes between. */
function keepApart(line: string): string {
  return /^(r\\)?n/.test(line) && isLedgerStructure(line) ? ` ${line}` : line;
}

/** An entry as it is appended to the ledger. */
export function ledgerEntry(id: string, heading: string, text: string): string {
  // The protocol has agents start the text by repeating the ID, and that can be taken for nothing else.
  const lines = linesOf(text);
  const repeatsId = (line: string): boolean => {
    const said = line === lines[0] && /^\w[^#\\]*$/.test(line) ? readAdviceLine(line) : null;
    return said?.id === id && said.says === null;
  };
  const isLong = (line: string): boolean => line.length > 1000 && objectionsIn(line).length > 0;
  const escaped = linesOf(escapeText(lines.map(keepApart).join('\n'), isLedgerStructure, repeatsId))
    // Only the start of a line is looked at for escaping, and the reader looks at all of it.
    .map((line) => (isLong(line) && !line.startsWith('\\') ? `\\ ${line}` : line));
  return `\n### ${escapeText(heading)}\n${escaped.join('\n')}\n`;
}

export const SETTLED = /^SETTLED as (?:text|an objection) \(by .*\)$/;

/** A line as a settlement quotes it. It is known by its words, since its number moves when the file is edited. */
export function quotation(line: string): string {
  return JSON.stringify(excerpt(line, 300)).replaceAll('#', '\\u0023');
}

/** Says that the lead has looked at a line above, which then no longer blocks. */
export function settlementEntry(line: string, isObjection: boolean, by: string): string {
  return `\n### SETTLED as ${isObjection ? 'an objection' : 'text'} (by ${by})\n${quotation(line)}\n`;
}
