import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { groupBy } from './lists.ts';

// Finds credentials in text that is about to leave the machine. secretlint knows the tokens of services by their
// shape. Ours are the rules for a value that only its place gives away, as on a command line, or that was cut.
// The library is large, so this stays out of the bundles that agents call.

export interface Secret {
  /** What it is, to tell the user: `PGPASSWORD`, `a github credential`. */
  readonly name: string;
  readonly value: string;
  /** What stands before it and gives it away. */
  readonly lead: string;
}

const MIN_LENGTH = 8;

/** As much of a secretlint rule as we use. */
interface Rule {
  readonly meta: { readonly id: string };
  create(context: object, options: object): { file(source: { content: string; ext: string }): void };
}

/** Its engine is async, keeps a profile of every call, and obeys comments in the text. The rules need none of that. */
function foundByLibrary(content: string): Secret[] {
  const found: Secret[] = [];
  for (const rule of (rules as Rule[]).filter(({ meta }) => !meta.id.endsWith('filter-comments'))) {
    const name = `${rule.meta.id.replace(/.*rule-/, '').replaceAll('-', ' ')} credential`;
    const context = {
      createTranslator: () => () => ({}),
      report: ({ range }: { range: [number, number] }) =>
        found.push({ name, value: content.slice(...range), lead: '' }),
    };
    rule.create(context, {}).file({ content, ext: '.txt' });
  }
  return found;
}

const PASSWORD = String.raw`(?:password|passwd|passphrase|[_-](?:pwd|pass))`;
const SECRET = String.raw`(?:${PASSWORD}|secret|token|credentials?|(?:api|access|private|secret|auth|license|master|signing|encryption)[_-]?key)`;
/** A variable, a substitution or a placeholder is no value. */
const WORD = String.raw`(?:(?<=")[^"$\n<{][^"\n]{0,299}|(?<=')[^'\n<{][^'\n]{0,299}|(?<!["'])[^\s"'\`$<{(=-][^\s"'\`;&|)]{0,299})`;
/** In code, a value that is no name and no expression. */
const LITERAL = String.raw`(?!(?<!["'])[a-z_]{1,30}\.)(?=[\w+/=@#!%^*~.-]{0,99}\d)(?=\d{0,99}[^\d\s"'])[\w+/=@#!%^*~-][\w+/=@#!%^*~.-]{7,299}(?![\w(\[.])`;

const PLACES: readonly (readonly [name: string | null, pattern: RegExp])[] = (
  [
    [null, String.raw`\b(?<name>[A-Z0-9_]{0,40}(?:${SECRET.toUpperCase()}|_KEY)(?:_BASE)?)=["']?`, WORD, ''],
    [
      null,
      String.raw`(?<!\S)(?<name>--(?:[a-z]{1,12}-){0,2}(?:password|passphrase|token|secret|api-?key))(?:=| +)["']?`,
      WORD,
      '',
    ],
    ['a password', String.raw`\b(?:mysql\w*|mariadb)\b[^\n|;&]{0,200}? -p["']?`, WORD, ''],
    [
      'a password',
      String.raw`\b(?:(?:sshpass|login|mongo\w*|sqlcmd)\b[^\n|;&]{0,200}? -[pP]|redis-cli\b[^\n|;&]{0,200}? -a) +["']?`,
      WORD,
      '',
    ],
    ['a password', String.raw`\bcurl\b[^\n|;]{0,300}? (?:-u|--user)[ =]["']?[^\s:]{0,99}:`, WORD, ''],
    [
      'a password in a URL',
      String.raw`://[^\s:/@]{0,99}:`,
      String.raw`(?![$<{]|\d+…)[^\s/'"]{1,200}(?=@[\w[]|…)`,
      '',
    ],
    [
      'an HTTP credential',
      String.raw`\b(?:Bearer|Authorization["']?: *["']?(?:Basic|Token)) +`,
      String.raw`[\w+/=.~-]{8,4000}(?<![ ][a-z]{8,20})`,
      'i',
    ],
    [
      null,
      String.raw`(?<name>${PASSWORD})["']?(?: ?[:=] ?| := | => )["']`,
      String.raw`(?![$<{]|password)[^\s"']{4,299}(?=["'…])`,
      'i',
    ],
    [null, String.raw`(?<name>${SECRET})["']?(?: ?[:=] ?| := | => )["']?`, LITERAL, 'i'],
    [
      null,
      String.raw`(?<![\w.])(?<name>password|pwd|token|secret|api[_-]?key)=`,
      String.raw`\w{1,99}-[\w-]{1,200}`,
      'i',
    ],
    [
      'an API key',
      String.raw`\b`,
      String.raw`(?:(?:sk-|[sr]k_(?:live|test)_|glpat-|hf_|gh[pousr]_|github_pat_|xox[a-z]-|pypi-|AIza)(?=[\w-]{0,200}[\dA-Z])[\w-]{16,400}|A[KS]IA[A-Z\d]{16}\b|eyJ[\w-]{10,999}\.eyJ[\w.-]{10,4000})`,
      '',
    ],
    [
      'a private key',
      String.raw`-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----`,
      String.raw`(?:(?:\s|\\n){1,20}[\w+/=]{16,})+`,
      '',
    ],
    // These have lost an end to a cut.
    [
      'a private key',
      '^',
      String.raw`(?:[\w+/=]{1,99}\s{1,20}){1,200}(?=-----END [A-Z ]{0,20}PRIVATE KEY)`,
      '',
    ],
    [
      'the start of a long token',
      String.raw`(?<![\w-])`,
      String.raw`(?=[\w-]{0,400}\d[A-Za-z])[\w-]{12,400}(?=…)`,
      '',
    ],
  ] as const
).map(([name, lead, value, flags]) => [name, new RegExp(`(?<lead>${lead})(?<value>${value})`, `g${flags}`)]);

export function findSecrets(text: string): Secret[] {
  if (text.length < MIN_LENGTH) return [];
  const placed = PLACES.flatMap(([name, pattern]) =>
    [...text.matchAll(pattern)].map(({ groups = {} }) => ({
      name: name ?? groups.name?.replace(/^[_-](?!-)/, '') ?? '',
      value: groups.value ?? '',
      lead: groups.lead ?? '',
    })),
  );
  const found = [...foundByLibrary(text), ...placed].filter(
    ({ value }) => !/^(true|false|null|[•*.x]*)$/i.test(value),
  );
  // Several rules may find one value. The first is the most exact.
  const byValue = groupBy(found, ({ value }) => value);
  return found.map((secret) => ({ ...secret, name: byValue.get(secret.value)?.[0]?.name ?? secret.name }));
}

const literally = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** One that could be nothing else is matched wherever it stands. `postgres` is matched only as the password. */
export function patternOf({ value, lead }: Secret): RegExp {
  const isUnmistakable =
    value.length >= 16 || (value.length >= MIN_LENGTH && /\d/.test(value) && /\D/.test(value));
  const lines = value.trim().split(/\s*\n\s*/);
  // Line by line, since a diff or a cut may hold only some of a key's lines.
  const long = lines.filter((line) => line.length >= 16 && !line.startsWith('-----'));
  const anywhere = [value, ...(lines.length > 1 ? long : [])].map(literally).join('|');
  return new RegExp(isUnmistakable ? anywhere : `(?<=${literally(lead)})${literally(value)}`, 'g');
}

export const hide = (secret: string): string => secret.replace(/[^\r\n]/g, '•');

/** Call it before the text is cut, where that is possible. The result is as long as the text. */
export function maskSecrets(text: string): string {
  const isSecret = new Uint8Array(text.length);
  for (const secret of findSecrets(text)) {
    for (const { index, 0: match } of text.matchAll(patternOf(secret))) {
      isSecret.fill(1, index, index + match.length);
    }
  }
  return isSecret.includes(1)
    ? text.replace(/[^\r\n]/g, (char, index: number) => (isSecret[index] ? '•' : char))
    : text;
}
