import { graphemes, widthOf } from './width.ts';

const SYMBOLS = '─│╭╮╰╯━■●◐○◌▸◆·…—–→←↑↓✓✗▁▂▃▄▅▆▇█‘’“”•‹›┌┐└┘├┤┬┴┼¶';
const STAND_INS = `-|++++=#*~o.>!.~--><^v+x_.,:-=+#''""*<>+++++++++$`;

/** `text` in ASCII, each character keeping its width so that nothing moves. */
export function toAscii(text: string): string {
  return text.replace(/[ -~]?[^\x00-\x7f]+/g, (run) =>
    graphemes(run)
      .map(
        (grapheme) =>
          STAND_INS[SYMBOLS.indexOf(grapheme)] ??
          (/^[ -~]/.exec(grapheme.normalize('NFD'))?.[0] ?? '').padEnd(widthOf(grapheme), '?'),
      )
      .join(''),
  );
}

/** Whether the locale or the terminal says that it cannot show Unicode. */
export function needsAscii(env = process.env): boolean {
  const locale = env.LC_ALL || env.LC_CTYPE || env.LANG || 'UTF-8';
  return !/utf-?8/i.test(locale) || /^(dumb|vt\d+)$/.test(env.TERM ?? '');
}
