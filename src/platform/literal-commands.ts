// Reads a shell line that only passes text to commands, and takes that text as its writer meant it. In prose,
// "$5" is a price and `name` is Markdown, where a shell would drop the one and run the other.

const PIECES: readonly (readonly [RegExp, (match: RegExpExecArray) => string])[] = [
  [/"\$\(cat <<-? *(['"]?)(\w+)\1 *\n([^]*?)\n[ \t]*\2\s*\)"/y, (match) => match[3] ?? ''],
  [/'([^']*)'/y, (match) => match[1] ?? ''],
  [/"((?:\\[^]|\$(?!\()|[^"\\$])*)"/y, (match) => (match[1] ?? '').replace(/\\(?:(["\\$`])|\n)/g, '$1')],
  [/\\([^\n])/y, (match) => match[1] ?? ''],
  [/[\p{L}\p{N}_@%+=:,./-]+/uy, (match) => match[0]],
];
const SPACE = /(?:[ \t]|\\\n)+/y;
const JOINT = /(?:&&|;|\n)\s*/y;
const HERE_DOCUMENT = /<<-? *(['"]?)(\w+)\1 *\n([^]*?)\n[ \t]*\2(?=\n|$)/y;

export interface LiteralCommand {
  readonly words: readonly string[];
  /** The here-document on its standard input. */
  readonly input: string | null;
  /** Whether it runs only if the command before it has succeeded. */
  readonly needsSuccess: boolean;
}

/** Null for a line that does anything more, such as a pipe, a redirection, a glob or `$(command)`. */
export function literalCommands(line: string): LiteralCommand[] | null {
  const text = line.trim();
  let at = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match) at = pattern.lastIndex;
    return match;
  };
  const takeWord = (): string | null => {
    for (const [pattern, read] of PIECES) {
      const match = take(pattern);
      if (match) return read(match) + (takeWord() ?? '');
    }
    return null;
  };

  const commands: LiteralCommand[] = [];
  for (let needsSuccess = false; at < text.length;) {
    const words: string[] = [];
    for (let word = takeWord(); word !== null; word = takeWord()) {
      words.push(word);
      take(SPACE);
    }
    commands.push({ words, input: take(HERE_DOCUMENT)?.[3] ?? null, needsSuccess });
    const joint = take(JOINT);
    if (words.length === 0 || (!joint && at < text.length)) return null;
    needsSuccess = joint?.[0].startsWith('&&') ?? false;
  }
  return commands;
}
