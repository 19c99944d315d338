/** The words of a command line that is made of nothing but words, as `shellWord` or a person quotes them. */
export function shellWords(line: string): string[] {
  const words = line.match(/(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\])+/gs) ?? [];
  const unquoted = (_: string, single?: string, double?: string, escaped = ''): string =>
    single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped;
  return words.map((word) => word.replace(/'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)/gs, unquoted));
}
