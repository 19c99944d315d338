import { Failure, Refusal } from '../../platform/errors.ts';

/** Options stand only before the subcommand. After it, every word is the subcommand's own. */
export function leadingOptions(
  args: readonly string[],
  names: readonly string[],
): { options: Map<string, string>; words: string[] } {
  const options = new Map<string, string>();
  const words = [...args];
  const pattern = new RegExp(`^--(${names.join('|')})(?:=(.*))?$`, 's');
  for (let match; (match = pattern.exec(words[0] ?? ''));) {
    const [, name = ''] = match;
    words.shift();
    const value = match[2] ?? words.shift();
    if (value === undefined) throw new Failure(`--${name} needs a value.`);
    // An agent's launcher gives the first, which keeps it to its own project.
    if (name === 'dir' && options.has(name) && names.includes('as')) {
      throw new Refusal('--dir is given twice.');
    }
    options.set(name, value);
  }
  return { options, words };
}
