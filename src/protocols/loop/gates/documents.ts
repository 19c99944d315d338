import { messageOf } from '../../../platform/errors.ts';
import { decodeWhole } from '../../../platform/encoding.ts';
import { readBytes } from '../../../files/read.ts';
import { fencedLines } from '../../../files/reading/fences.ts';
import { excerpt, linesOf } from '../../../platform/words.ts';
import { digestOf } from '../digest.ts';
import type { LoopRecord } from '../record.ts';
import type { Finding } from '../summary.ts';

// Gates 1 and 2: what a spec and a plan must have before anyone may approve them.

export type Document =
  | { readonly text: string; readonly digest: string }
  | { readonly text: null; readonly digest: null; readonly fault: string };

export function readDocument({ worktree, documents }: LoopRecord, name: 'spec' | 'plan'): Document {
  const path = documents[name];
  try {
    const bytes = readBytes(worktree, path);
    if (bytes) return { text: decodeWhole(bytes), digest: digestOf(bytes) };
    return { text: null, digest: null, fault: `the ${name} is missing: there is no ${path}` };
  } catch (error) {
    return { text: null, digest: null, fault: messageOf(error) };
  }
}

function critical(code: string, text: string): Finding {
  return { severity: 'CRITICAL', code, text };
}

// In capitals, or before a colon, because a spec may well be about a todo list, or replace something.
const PLACEHOLDER = /(?<![A-Za-z\d])(TODO|[Tt]odo(?=:)|TBD|[Tt]bd|REPLACE)(?![A-Za-z\d])/;
const MOST_PLACEHOLDERS = 10;

export function checkSpec(text: string): Finding[] {
  return linesOf(text)
    .flatMap((line, index) => {
      const word = PLACEHOLDER.exec(line)?.[1];
      return word
        ? [critical('placeholder', `line ${index + 1} holds the placeholder ${word}: ${excerpt(line, 80)}`)]
        : [];
    })
    .slice(0, MOST_PLACEHOLDERS);
}

interface Section {
  readonly title: string;
  /** How deep its heading is. A label in bold or before a colon is the deepest. */
  readonly depth: number;
  readonly lines: string[];
}

const LABEL_DEPTH = 7;
const VERIFICATION = /^[\W\d]*(?:\w+\W+){0,3}verif(?:y|ication)|^[\W\d]*(?:testing|test plan|validation)\b/i;
const FILES = /\bfiles?\b/i;
/** A name with an ending (but not `e.g.`), a path in backticks, or the likes of Makefile. */
const PATH = /[\w-](?:\w\.[a-z]|\.[a-z][a-z\d])|\/\w\.[a-z]|`[\w.-]+\/[\w./-]*`|\b[A-Z][a-z]+file\b/;

function headingOn(line: string, next: string): Section | null {
  const [, marks, title] = /^ {0,3}(#{1,6})\s+(.*)/.exec(line) ?? [];
  if (marks) return { title: title ?? '', depth: marks.length, lines: [] };
  if (/^\w/.test(line) && /^(={3,}|-{3,})\s*$/.test(next)) return { title: line, depth: 2, lines: [] };
  const [, label, rest = ''] =
    /^\*\*([\w .]{1,40}):?\*\*:?(.*)/.exec(line) ?? /^(\w[\w ]{0,40}):(.*)/.exec(line) ?? [];
  return label ? { title: label, depth: LABEL_DEPTH, lines: [rest] } : null;
}

function sectionsOf(text: string): Section[] {
  const lines = linesOf(text).map((line) => line.slice(0, 1000));
  const fenced = fencedLines(lines);
  const sections: Section[] = [{ title: '', depth: 0, lines: [] }];
  for (const [index, line] of lines.entries()) {
    const heading = fenced.has(index) ? null : headingOn(line, lines[index + 1] ?? '');
    if (heading) sections.push(heading);
    else sections.at(-1)?.lines.push(line);
  }
  return sections;
}

/** Each section whose title fits, with the sections below it. The document's own title heads no section. */
function sectionsTitled(sections: readonly Section[], title: RegExp): Section[] {
  const [first, ...others] = sections.filter(({ depth }) => depth === 1);
  const documentTitle = others.length === 0 && first === sections[1] ? first : null;
  let open: Section | null = null;
  return sections.filter((section) => {
    if (open && section.depth <= open.depth) open = null;
    if (section !== documentTitle && title.test(section.title)) open ??= section;
    return open !== null;
  });
}

function hasText(sections: readonly Section[]): boolean {
  return sections.some(({ lines }) => lines.some((line) => /[\p{L}\p{N}]/u.test(line)));
}

export function checkPlan(text: string): Finding[] {
  const sections = sectionsOf(text);
  const verification = new Set(sectionsTitled(sections, VERIFICATION));
  const namesPath = sections.some(
    (section) =>
      !verification.has(section) && [section.title, ...section.lines].some((line) => PATH.test(line)),
  );
  const listsFiles = sectionsTitled(sections, FILES).some(({ lines }) =>
    lines.some((line) => /^\s*(?:[-*+]|\d+\.)\s+(?!none\b)\S/i.test(line)),
  );
  return [
    ...(namesPath || listsFiles ? [] : [critical('no_files', 'the plan names no files to add or change')]),
    ...(hasText([...verification])
      ? []
      : [critical('no_verification', 'the plan has no verification section, or an empty one')]),
  ];
}

export function checkDocument(name: 'spec' | 'plan', document: Document): Finding[] {
  if (document.text === null) return [critical('missing', document.fault)];
  if (document.text.trim() === '') return [critical('missing', `the ${name} is empty`)];
  return name === 'spec' ? checkSpec(document.text) : checkPlan(document.text);
}
