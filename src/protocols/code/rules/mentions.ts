/** A place in the code, as advice names it. */
export interface Mention {
  /** As written: perhaps absolute, perhaps only the end of the path. */
  readonly file: string;
  readonly first: number;
  readonly last: number;
}

const MAX_MENTIONS = 8;
/** Advice that is longer than this quotes a log, whose places are not the point. */
const SEARCHED_LENGTH = 8000;

const NAME = String.raw`[^\s\`'"<>*,;:|#]{1,300}`;
const FILE = String.raw`(?:\`(?<quoted>[^\`\n:]{1,300})\`|(?<![^\s\`'"<>*,;:|#])(?<file>${NAME}))`;
const LINES = String.raw`(?<first>\d{1,7})(?:\s?(?:[-–]|\.\.|to )\s?L?(?<last>\d{1,7}))?`;

const FORMS = [
  // `src/a b.ts:12`
  String.raw`\`(?<quoted>[^\`\n:]{1,300}):${LINES}[:\d]*\``,
  // A line of its own, such as: File: src/a b.ts:12
  String.raw`^File: (?<quoted>[^\`\n:]{1,300}):${LINES}$`,
  // src/a.ts:12-14 and src/a.ts#L12
  String.raw`${FILE}(?::L?|#L)${LINES}`,
  // src/a.ts, line 12, and a "File:" line above a "Line:" line
  String.raw`${FILE}[\s*,(-]{1,8}(?:at |on )?lines?[:*]{0,3} ?${LINES}`,
  // line 12 of src/a.ts
  String.raw`\blines? ${LINES} (?:of|in) ${FILE}`,
].map((form) => new RegExp(form, 'gim'));

/** Without the brackets and full stop of the sentence around it. Folders such as `[id]` keep theirs. */
function bareName(written: string): string {
  const isOpened = /^\((?![^/]*\)\/)|^\[(?![^/]*\]\/)/.test(written);
  return written
    .slice(isOpened ? 1 : 0)
    .replace(/^.*\]\(/, '')
    .replace(/[.)\]]+$/, '')
    .replace(/^\.\//, '');
}

/** Everything that reads like a file and a line. Whether such a file exists is for the caller to find out. */
export function mentionsIn(text: string): Mention[] {
  const searched = text.slice(0, SEARCHED_LENGTH);
  const matches = FORMS.flatMap((form) => [...searched.matchAll(form)]).sort((a, b) => a.index - b.index);
  const mentions = new Map<string, Mention>();
  for (const { groups = {} } of matches) {
    const file = bareName(groups.quoted ?? groups.file ?? '');
    const first = Number(groups.first);
    const last = Math.max(first, Number(groups.last ?? first));
    if (first > 0 && !/^\d*$/.test(file)) mentions.set(`${file}:${first}`, { file, first, last });
  }
  return [...mentions.values()].slice(0, MAX_MENTIONS);
}

/** The paths that a name could stand for. */
export function pathsMeant(name: string, paths: readonly string[]): string[] {
  if (paths.includes(name)) return [name];
  if (!name.startsWith('/')) return paths.filter((path) => path.endsWith(`/${name}`));
  const endings = paths.filter((path) => name.endsWith(`/${path}`));
  return endings.sort((a, b) => b.length - a.length).slice(0, 1);
}
