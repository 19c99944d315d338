import { memo } from '../../platform/memo.ts';
import { fencedLines } from '../../files/reading/fences.ts';
import { linesOf } from '../../platform/words.ts';
import { pathsMentioned } from '../holds/scope.ts';
import type { Post } from './post.ts';

const NUMBERED = /^[\s*#>(-]{0,8}(?:q(?:uestion)?\s?|a)?(\d{1,2})(?:[.):]|\s[—–-])(?!\d)\**\s*(.*)/i;
const RISK = /^[\W\d]{0,12}RISK\b/;

/** A grill's questions, or a reply's answers, by their number. Each has the lines that follow it. */
function numberedParts(text: string): Map<number, string> {
  const parts = new Map<number, string>();
  let current: number | null = null;
  const lines = linesOf(text);
  // Pasted test output has numbers of its own.
  const fenced = fencedLines(lines);
  for (const [index, line] of lines.entries()) {
    const match = fenced.has(index) ? null : NUMBERED.exec(line);
    if (match) current = Number(match[1]);
    if (current !== null) parts.set(current, `${parts.get(current) ?? ''}\n${match?.[2] ?? line}`);
  }
  return parts;
}

const TOOLS =
  'npm|npx|pnpm|yarn|bun|node|deno|git|cargo|pytest|python3?|uv|mvn|gradle|dotnet|docker|kubectl|curl|grep|rg|tsc|psql';

/** What can be checked by somebody else. */
const SHOWN = [
  // Code, or output, that is set off as such.
  /`(?!n\/a`|none`)[^`\n]+`|(?:```|~~~).*\n\s*[^`~\s]/i,
  // A command.
  new RegExp(
    String.raw`^\s*[$%] \S|\b(?:${TOOLS}) +(?!is\b|was\b|and\b)[\w./-]|\b(?:go|make) (?:test|build|vet|check|lint)\b|(?:^|\s)\./\w`,
    'm',
  ),
  // What a run printed.
  /\b\d+(?:\/\d+)? (?:\w+ )?(?:pass|fail|error|warning|ok\b)|\bexit(?:ed)? (?:code |status |with )?\d|\b\w+Error:/i,
  // A commit.
  /\b(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,40}\b|\b(?:commit|sha) [\da-f]{7,40}\b/i,
  // A place in a file.
  /[\w-]\.[a-z]\w*(?::|#L|,? lines? )\d|\/[\w.-]+:\d|[A-Z]\w+file:\d/,
];

function showsEvidence(text: string): boolean {
  // A very long word is none of these, and would make the patterns slow.
  const words = text.replace(/\S{500,}/g, '');
  return SHOWN.some((pattern) => pattern.test(words));
}

/** A question that asks which paths, or where, is answered by naming one. */
function answers(answer: string, question: string): boolean {
  const asksForPlace = /\b(?:where|which (?:paths?|files?|surfaces?))\b/i.test(question);
  return showsEvidence(answer) || (asksForPlace && pathsMentioned(answer).length > 0);
}

/** The RISK lines that an EVIDENCE entry owes: one for each question that it leaves out or merely assures. */
export function missingRisks(evidence: Pick<Post, 'subject' | 'body' | 'parent'>): string[] {
  const { subject, body, parent } = evidence;
  const questions = numberedParts(parent?.type === 'GRILL' ? parent.body : '');
  if (questions.size === 0) {
    const isSound = showsEvidence(`${subject}\n${body}`) || linesOf(body).some((line) => RISK.test(line));
    return isSound ? [] : ['RISK: this entry shows no command, output, commit or file:line.'];
  }
  const given = numberedParts(body);
  return [...questions].flatMap(([number, text]) => {
    const question = linesOf(text.trim())[0] ?? '';
    const answer = given.get(number) ?? '';
    const isRecorded =
      RISK.test(answer.trimStart()) || new RegExp(`^\\W*RISK\\W+(question |q)?${number}\\b`, 'im').test(body);
    // What follows a RISK line is no part of the answer above it.
    const [own = ''] = answer.split(/\n\W*RISK\b/);
    return isRecorded || answers(own, question)
      ? []
      : [`RISK: question ${number} has no evidence. ${question}`];
  });
}

/** The risks that an entry records, and those that a hand-typed EVIDENCE should have. */
export const risksIn = memo((post: Post): readonly string[] => {
  const written = linesOf(post.body).filter((line) => RISK.test(line));
  return post.type === 'EVIDENCE' ? [...written, ...missingRisks(post)] : written;
});
