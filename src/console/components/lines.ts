// Ink does the wrapping. These only say beforehand how much is worth drawing, and how to share a pane.

function linesOfParagraph(text: string, width: number): number {
  let lines = 1;
  for (let start = 0; text.length - start > width; lines += 1) {
    const space = text.lastIndexOf(' ', start + width);
    start = space > start ? space + 1 : start + width;
  }
  return lines;
}

/** About how many lines a text takes, once Markdown's marks are gone from it. */
export function linesFor(text: string, width: number): number {
  return text
    .slice(0, 20_000)
    .replace(/^(?:```.*|\|[-:| ]+)\n?|\*\*|`/gm, '')
    .trimEnd()
    .split('\n')
    .reduce((lines, paragraph) => lines + linesOfParagraph(paragraph, Math.max(1, width)), 0);
}

/** One line for each, and then the rest of `height` to whichever want more, the first of them first. */
export function shareLines(wanted: readonly number[], height: number): number[] {
  let spare = Math.max(0, height - wanted.length);
  return wanted.map((lines) => {
    const extra = Math.min(spare, lines - 1);
    spare -= extra;
    return 1 + extra;
  });
}
