/** `1 task`, `3 tasks`. */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

/** `a`, `a and b`, `a, b and c`. */
export function listed(words: readonly string[], conjunction = 'and'): string {
  const last = words.at(-1) ?? '';
  return words.length < 2 ? last : `${words.slice(0, -1).join(', ')} ${conjunction} ${last}`;
}

export function linesOf(text: string): string[] {
  return text.split(/\r\n|\r|\n/);
}

/** The lines of `text` trimmed and joined by spaces. */
export function oneLine(text: string): string {
  if (!/[\r\n]/.test(text)) return text.trim();
  return linesOf(text)
    .map((line) => line.trim())
    .filter(Boolean)
    .join(' ');
}

/** The start of `text` on one line, for quoting inside a sentence. */
export function excerpt(text: string, length = 120): string {
  const line = oneLine(text.slice(0, length * 4));
  return line.length > length ? `${line.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : line;
}

/** One word for a POSIX shell, whatever it holds. */
export function shellWord(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** FNV-1a, because loading node:crypto would slow every hook. */
export function shortHash(text: string): string {
  let hash = 0x811c9dc5;
  for (const byte of Buffer.from(text)) hash = Math.imul(hash ^ byte, 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, '0');
}

/** The end of `text`, from the start of a line if there is one, else of a word. Half a secret could not be masked. */
export function endOf(text: string, length: number): string {
  if (text.length <= length) return text;
  const end = text.slice(-length - 1);
  const start = [/\n(?=[^]*\S)/, /\s/].map((gap) => end.search(gap)).find((at) => at !== -1);
  return start === undefined ? '' : end.slice(start + 1);
}

/** An agent's words, line by line, so that they cannot pass for ours or for another message. */
export function quoted(text: string): string {
  return `> ${text.trim().replace(/\r\n?|\n/g, '\n> ')}`;
}
