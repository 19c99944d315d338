import { messageOf } from '../../../platform/errors.ts';
import { checkIsText, decodeWhole } from '../../../platform/encoding.ts';
import { readBytes } from '../../../files/read.ts';
import { excerpt, listed } from '../../../platform/words.ts';
import { digestOf } from '../digest.ts';
import type { LoopRecord } from '../record.ts';
import { critical, isBlocking, warning, type Finding } from '../summary.ts';
import { LABEL_DEPTH, outlineOf, sectionsTitled, wordedLines, type Line, type Outline } from './outline.ts';
import { blankOn, markerOn } from './placeholders.ts';

// Gates 1 and 2: what a spec and a plan must have before anyone may approve them.

export type Document =
  | { readonly text: string; readonly digest: string }
  | { readonly text: null; readonly digest: null; readonly fault: string };

export function readDocument({ worktree, documents }: LoopRecord, name: 'spec' | 'plan'): Document {
  const path = documents[name];
  try {
    const bytes = readBytes(worktree, path);
    if (bytes) return { text: checkIsText(decodeWhole(bytes)), digest: digestOf(bytes) };
    return { text: null, digest: null, fault: `the ${name} is missing: there is no ${path}` };
  } catch (error) {
    return { text: null, digest: null, fault: `${path} cannot be read: ${messageOf(error)}` };
  }
}

const MAX_PLACEHOLDERS = 10;

function placeholdersIn({ lines }: Outline, name: 'spec' | 'plan'): Finding[] {
  const findings = lines.flatMap((line) => {
    const marker = name === 'plan' && line.kind === 'code' ? null : markerOn(line);
    const word = marker ?? blankOn(line);
    if (word === null) return [];
    // Code and quotations may be somebody else's, shown as they are.
    const blocks = name === 'spec' && marker !== null && line.kind !== 'code' && line.kind !== 'quote';
    const text = `line ${line.number} holds the placeholder ${excerpt(word, 40)}: ${excerpt(line.text, 80)}`;
    return (blocks ? critical : warning)('placeholder', text);
  });
  return findings.sort((a, b) => Number(isBlocking(b)) - Number(isBlocking(a))).slice(0, MAX_PLACEHOLDERS);
}

function emptySectionsIn({ sections }: Outline, name: 'spec' | 'plan'): Finding[] {
  if (wordedLines(sections).length === 0) {
    return [warning('no_content', `the ${name} has headings and no text`)];
  }
  const empty = sections.filter((section, index) => {
    const isParent = (sections[index + 1]?.depth ?? 0) > section.depth;
    const isHeading = section.depth > 1 && section.depth < LABEL_DEPTH;
    return isHeading && !isParent && wordedLines([section]).length === 0;
  });
  const titles = excerpt(listed(empty.map(({ title }) => `"${title}"`)), 200);
  return empty.length === 0 ? [] : [warning('no_content', `the ${name} says nothing under ${titles}`)];
}

export function checkSpec(text: string): Finding[] {
  const outline = outlineOf(text);
  return [...placeholdersIn(outline, 'spec'), ...emptySectionsIn(outline, 'spec')];
}

const VERIFICATION =
  /\b(?:verif(?:y|ication)|testing|test (?:plan|strategy)|validation|acceptance criteria)/i;
/** A title that promises nothing but verification, so that the paths under it are not the plan's files. */
const ONLY_VERIFICATION =
  /^[\W\d]*(?:\w+ +){0,2}verif(?:y|ication)|^[\W\d]*(?:testing|test plan|validation)\b/i;
const CHECKS = /\b(?:tests?|checks?|gates?|QA|regression|smoke|build)\b/i;
const CHECK_COMMAND =
  /\b(?:(?:npm|pnpm|yarn|bun|deno|cargo|go|dotnet|swift|mix|make|just|mvn|gradlew?|rake) (?:run |-\S+ )*(?:test|check|verify|lint|build)|pytest|vitest|jest|rspec|phpunit|ctest|unittest|tox|node --test)\b/;
const VERIFYING_STEP = /^[\s*+\d.)-]+(?:\[[ x]\] )?\W*(?:step \d+\W+)?(?:\w+ and )?verif(?:y|ication)\b/i;
const TEST_STEP = /^\W*(?:x\W+)?(?:step|task) \d+\W+(?:\w+ ){0,3}tests?\b/i;
const NO_CHECK =
  /^\W*(?:none|n\/a|not (?:needed|required|applicable)|(?:(?:test|check|verify) (?:it )?)?manual(?:ly)?(?: \w+)?)\W*$/i;

function checkVerification(outline: Outline): Finding[] {
  const isStep = ({ text, kind }: Line): boolean =>
    kind === 'prose' && (VERIFYING_STEP.test(text) || (/\brun\b/i.test(text) && CHECK_COMMAND.test(text)));
  const said = [
    ...wordedLines(sectionsTitled(outline, VERIFICATION)),
    ...wordedLines(sectionsTitled(outline, CHECKS)).filter(
      ({ text }) => CHECK_COMMAND.test(text) || /\b(?:run|pass)/i.test(text),
    ),
    ...wordedLines(sectionsTitled(outline, /^run\b/i)).filter(({ text }) => CHECK_COMMAND.test(text)),
    ...outline.lines.filter(isStep),
  ];
  if (said.length === 0 && outline.lines.some(({ text, kind }) => kind !== 'code' && TEST_STEP.test(text))) {
    return [
      warning('no_verification', 'the plan has steps that test, and does not say how the tests are run'),
    ];
  }
  if (said.length === 0) {
    return [critical('no_verification', 'the plan has no verification section, or an empty one')];
  }
  if (said.some((line) => !NO_CHECK.test(line.text) && markerOn(line) === null && blankOn(line) === null)) {
    return [];
  }
  return [warning('no_verification', "the plan's verification names no automated check")];
}

const FILES = /\bfiles?\b/i;
/** A name with an ending (but not `e.g.`), a path in backticks, or the likes of Makefile. */
const PATH = /[\w-](?:\w\.[a-z]|\.[a-z][a-z\d])|\/\w\.[a-z]|`[\w.-]+\/[\w./-]*`|\b[A-Z][a-z]+file\b/;

function checkFiles(outline: Outline): Finding[] {
  const verification = new Set(sectionsTitled(outline, ONLY_VERIFICATION));
  const namesPath = outline.sections.some((section) =>
    [section.title, ...section.lines.map(({ text }) => text)].some(
      (text) => PATH.test(text) && (!verification.has(section) || /\b(?:create|modify|edit)\b/i.test(text)),
    ),
  );
  const listsFiles = wordedLines(sectionsTitled(outline, FILES)).some(({ text }) =>
    /^\s*(?:[-*+]|\d+\.)\s+(?!none\b)\S/i.test(text),
  );
  return namesPath || listsFiles ? [] : [critical('no_files', 'the plan names no files to add or change')];
}

export function checkPlan(text: string): Finding[] {
  const outline = outlineOf(text);
  const lacks = [...checkFiles(outline), ...checkVerification(outline)];
  const empty = lacks.some(isBlocking) ? [] : emptySectionsIn(outline, 'plan');
  return [...lacks, ...placeholdersIn(outline, 'plan'), ...empty];
}

export function checkDocument(name: 'spec' | 'plan', document: Document): Finding[] {
  if (document.text === null) return [critical('missing', document.fault)];
  if (document.text.trim() === '') return [critical('missing', `the ${name} is empty`)];
  return name === 'spec' ? checkSpec(document.text) : checkPlan(document.text);
}
