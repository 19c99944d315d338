import { linesOf } from '../../platform/words.ts';
import { FENCE, hasUnclosedFence } from './fences.ts';

// Text is escaped with Markdown's own backslash, so it renders as it was typed and reads back whole.

const HEADING_START = /^\s*#/;

/** Which further lines a format would take for structure, were they to stand in an entry's text. */
export type IsStructure = (line: string) => boolean;

const nothingElse: IsStructure = () => false;

function withoutBackslashes(line: string): string {
  return line.replace(/^\\+/, '');
}

function mayBeEscaped(line: string, isStructure: IsStructure): boolean {
  const bare = withoutBackslashes(line).slice(0, 1000);
  return HEADING_START.test(bare) || FENCE.test(bare.slice(0, 200)) || isStructure(bare);
}

/**
 * Makes `text` safe under a heading: it can start no entry and hide none. Runs of `#` are broken up
 * even in mid-line, where the reference script's gate would match them. `isHarmless` spares a line.
 */
export function escapeText(text: string, isStructure = nothingElse, isHarmless = nothingElse): string {
  const lines = linesOf(text).map((line) => line.replace(/#(\\*)(?=#)/g, '#$1\\'));
  const keepFences =
    !hasUnclosedFence(lines) &&
    !lines.some((line) => FENCE.test(line.slice(0, 200)) && isStructure(line.slice(0, 1000)));
  return lines
    .map((line) => {
      if (!mayBeEscaped(line, isStructure)) return line;
      const isSpared = FENCE.test(line.slice(0, 200))
        ? keepFences
        : !HEADING_START.test(line) && isHarmless(line);
      return isSpared && !line.startsWith('\\') ? line : `\\${line}`;
    })
    .join('\n');
}

/** The text of an entry from its lines, without the blank ones around it. */
export function unescapeLines(lines: readonly string[], isStructure = nothingElse): string {
  const whole = lines.join('\n');
  if (!whole.includes('\\')) return whole.replace(/^\n+|(?<!\n)\n+$/g, '');
  const first = lines.findIndex((line) => line !== '');
  return lines
    .slice(Math.max(first, 0), lines.findLastIndex((line) => line !== '') + 1)
    .map((line) => {
      if (!line.includes('\\')) return line;
      const unprefixed = line.startsWith('\\') && mayBeEscaped(line, isStructure) ? line.slice(1) : line;
      return unprefixed.replace(/#\\(\\*)(?=#)/g, '#$1');
    })
    .join('\n');
}
