// Ink does the wrapping. This only says beforehand how to share a pane.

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
