import { fencedLines } from '../../../files/reading/fences.ts';
import { unique } from '../../../platform/lists.ts';
import { leadsOutside } from '../../holds/scope.ts';

// The labelled lines of a task, such as `Files:` and `After:`.

const NAMES = {
  done: /^done[ -]when$/i,
  files: /^(files?|file\(s\))( to \w+( ?(\/|or|and) ?\w+)?| changed| touched| affected| modified)?$/i,
  after: /^(after|depends(?: on)?|blocked by)$/i,
  /** As often about libraries as about tasks. */
  needs: /^(dependenc(y|ies)|deps|requires|prerequisites?)$/i,
  status: /^status$/i,
} as const;
type Name = keyof typeof NAMES;

export interface Field {
  readonly name: Name;
  /** What follows the label, and then each line that carries it on. */
  readonly values: string[];
  /** The indexes of its lines. */
  readonly at: number[];
}

const BULLET = /^\s*(?:[-*+]|\d+[.)])\s+(?:\[[ xX]\]\s+)?/;
const LABEL = /^([*_]*)([a-z][a-z ()/-]{2,30}?)[*_]*\s*:(?:[*_]+(?=\s|$))?\s*(.*)/i;

function fieldIn(text: string): { name: Name; value: string } | null {
  const [, marks, label = '', value = ''] = LABEL.exec(text.replace(BULLET, '').trim()) ?? [];
  const name = (Object.keys(NAMES) as Name[]).find((each) => NAMES[each].test(label));
  return name ? { name, value: marks === '_' ? value.replace(/_$/, '') : value } : null;
}

export function isFieldLine(text: string): boolean {
  return fieldIn(text) !== null;
}

export const indentOf = (text: string): number => text.replaceAll('\t', '    ').search(/\S/);

/** Whether a line carries on the field that starts on `first`: wrapped text, or a list under it. */
function carriesOn(first: string, { name }: Field, text: string): boolean {
  if (name !== 'done' && /^\s*[-*+] \[.\]/.test(text)) return false;
  if (indentOf(text) > indentOf(first)) return true;
  return fieldIn(first)?.value === '' && !BULLET.test(first) && !/^(#|\*\*)/.test(text);
}

export function fieldsIn(lines: readonly string[]): Field[] {
  const fenced = fencedLines(lines.map((text) => text.trimStart()));
  const fields: Field[] = [];
  let open: Field | null = null;
  for (const [index, text] of lines.entries()) {
    const found = fenced.has(index) ? null : fieldIn(text);
    if (found) {
      open = { name: found.name, values: found.value === '' ? [] : [found.value], at: [index] };
      fields.push(open);
    } else if (text.trim() === '') {
      // A formatter puts a blank line between a label and its list.
      if (open?.values.length !== 0 || !BULLET.test(lines[index + 1] ?? '')) open = null;
    } else if (open && !fenced.has(index) && carriesOn(lines[open.at[0] ?? 0] ?? '', open, text)) {
      const isNextItem = open.name === 'done' && BULLET.test(text) && open.values.length > 0;
      open.values.push(`${isNextItem ? '; ' : ''}${text.replace(BULLET, '').trim()}`);
      open.at.push(index);
    } else {
      open = null;
    }
  }
  return fields;
}

const ONLY_READ =
  /^\W*(read|ref|see|inspect|verify|check|review|run|use|keep|no changes?|unchanged|do not)[^:`]*:/i;
const VERB =
  /^[*_]*(?:[a-z][\w ()/-]{0,30}[*_]*:[*_]*\s+|(?:create|modify|edit|update|add|delete|remove|new)[*_]*\s+)/i;
const NOTHING = /^\W*(none|n\/a|no \w+|$)/i;
const VAGUE = /^(all|various|multiple|many|several|same|new|tbd|tests|etc|others?|unknown)$/i;

function asPath(word: string): string | null {
  const isQuoted = word.startsWith('`');
  const path = word
    .replace(/^`|`[.:]?$|(?<=\w)[.:]$/g, '')
    .replace(/(:[~L]?\d|#L\d|::).*$/, '')
    .replaceAll('\\', '/');
  const isOdd = /[<>:…$|"=]|\.\.\.|\(\)$/.test(path) || leadsOutside(path);
  const isProse = path.includes(' ') ? !/\.\w+$/.test(path) : !isQuoted && VAGUE.test(path);
  return path === '' || isOdd || isProse ? null : path;
}

/** The paths of one line, or null when it also means files that it does not name. */
function pathsOn(line: string): string[] | null {
  const list = line
    .replace(VERB, '')
    .replace(/\[([^\]]+)\]\([^)]*\)/g, '$1')
    .replace(/\*\*(`[^`]+`)\*\*/g, '$1')
    .replace(/\s\((?:[^()]|\([^()]*\))*\)(?=[\s,;.]|$)/g, '')
    .replace(/(\s[-–—]+\s|:\s|\s\().*/, '')
    .replace(/(?<=^`[^`]+`) (?!and |or |plus )[a-z][^/]*$/, '');
  if (ONLY_READ.test(line) || NOTHING.test(list)) return [];
  const words = (list.match(/`[^`]+`[.:]?|(?:\{[^}]*\}|[^\s,;])+/g) ?? []).filter(
    (word) => !/^(and|or|[&+.→]|->)$/.test(word),
  );
  const isBare = (word: string): boolean => !/[`/*]|\.\w/.test(word);
  // A folder may be a bare word, but several words without commas are a sentence.
  if (words.some(isBare) && words.length > list.split(/[,;]| and /).length) return null;
  const paths = words.map(asPath);
  return paths.every((path) => path !== null) ? paths : null;
}

/** Null when some of it is unclear, since a write set that lacks a file stops the driver. */
export function writeSetIn(values: readonly string[]): string[] | null {
  const paths = values.map(pathsOn);
  return paths.every((some) => some !== null) ? unique(paths.flat()) : null;
}
