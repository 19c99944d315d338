/** `text` in a code fence that nothing in it can close. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text.trimEnd()}\n${fence}`;
}

/** Someone's words, set off so that a heading in them is not taken for one of ours. */
export function quoted(text: string): string {
  return text.trim().replace(/\r\n?/g, '\n').replace(/^/gm, '> ');
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item.trim().replace(/\r\n?|\n/g, '\n  > ')}`).join('\n');
}

export const FORMAT_MARK = '<!-- popcorn loop, format 1 -->';

/** A document from its title and its sections. A section with no text is left out. */
export function document(title: string, sections: readonly (readonly [string, string])[]): string {
  const parts = sections
    .filter(([, text]) => text !== '')
    .map(([heading, text]) => `## ${heading}\n\n${text}`);
  return `${[`# ${title}`, FORMAT_MARK, ...parts].join('\n\n')}\n`;
}
