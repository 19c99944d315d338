import { splitBlocks } from '../../../files/reading/blocks.ts';
import { escapeText, unescapeLines } from '../../../files/reading/escaping.ts';
import { excerpt, linesOf } from '../../../platform/words.ts';

// The free-form files: READY notes, snapshots, handoffs and retros.

/** Ends a line that we wrote into a template. */
const FILLED_IN = '<!-- filled in -->';

/** Whether anyone has written more than the template: its headings, and the lines that we filled in. */
export function hasRealText(text: string | null | undefined): boolean {
  return linesOf(text ?? '').some(
    (line) => line.trim() !== '' && !/^\s*#{1,6}\s/.test(line) && !line.trimEnd().endsWith(FILLED_IN),
  );
}

/** The protocol's measure of a handoff or a RETRO.md: five lines, blank ones included. */
export function isSubstantial(text: string | null | undefined): boolean {
  return hasRealText(text) && linesOf((text ?? '').replace(/\r?\n$/, '')).length >= 5;
}

/** The text under each heading that matches `title`. */
export function textsUnder(text: string, title: RegExp): string[] {
  return splitBlocks(text)
    .filter(({ heading }) => title.test(heading))
    .map(({ body }) => unescapeLines(body));
}

function template(title: string, sections: Record<string, string>): string {
  const parts = Object.entries(sections).map(
    ([heading, body]) => `### ${heading}\n${body === '' ? '' : `${body}\n`}`,
  );
  return [`## ${title}\n`, ...parts].join('\n');
}

export function readyText(agent: string, task: string, kind: string, notes: string): string {
  return template(`READY — ${agent}`, { Task: task, 'Artifact Type': kind, Notes: escapeText(notes) });
}

export function readyIn(text: string): { kind: string; notes: string } {
  const [kind = ''] = textsUnder(text, /^artifact type/i);
  const [notes = text.trim()] = textsUnder(text, /^notes/i);
  return { kind, notes };
}

/** What the files already tell about an agent's work, a line for each fact. */
export interface KnownFacts {
  readonly task: readonly string[];
  readonly nextAction: readonly string[];
  readonly checkpoints: readonly string[];
  readonly files: readonly string[];
  readonly verification: readonly string[];
  readonly advice: readonly string[];
}

function filled(...facts: (readonly string[])[]): string {
  return facts
    .flat()
    .map((fact) => `- ${escapeText(excerpt(fact, 400))} ${FILLED_IN}`)
    .join('\n');
}

export function handoffTemplate(agent: string, known: KnownFacts): string {
  return template(`Handoff — ${agent}`, {
    'Role & Task': filled(known.task),
    'What I Was About To Do': filled(known.nextAction),
    'Key Context': filled(
      known.files.map((path) => `Touched ${path}`),
      known.checkpoints,
      known.verification.map((result) => `Verification: ${result}`),
    ),
    'Open Advice': filled(known.advice),
    'Recommended Start': '',
  });
}

export function snapshotTemplate(agent: string, task: string, known: KnownFacts): string {
  return template(`Rotation Snapshot — ${agent}`, {
    Task: task,
    'Files Touched': filled(known.files),
    'Verification Run': filled(known.verification),
    'Open Advice': filled(known.advice),
    'Next Risk': '',
    'Recommended Start': '',
  });
}

/** What a session is for. */
export interface Goal {
  readonly title: string;
  readonly background: string;
}

/** GOAL.md: its first line is the goal, and the rest is background. */
export function goalIn(text: string): Goal | null {
  const [first = '', ...rest] = linesOf(text.trim());
  const title = first.replace(/^#+\s*/, '').trim();
  return title === '' ? null : { title, background: rest.join('\n').trim() };
}

/** Whether an old session's LOCK.md, or the last heading of its LOG.md, says that it is over. */
export function saysFinished(lock: string, lastHeading: string): boolean {
  const over = '(all )?(done|complete|completed|finished|closed|ended)\\W*$';
  return (
    new RegExp(`^\\W*(session )?status\\W+(session )?${over}`, 'im').test(lock) ||
    new RegExp(`^\\W*session ${over}`, 'i').test(lastHeading)
  );
}

/** The lines of a drafted RETRO.md that still hold one of its prompts in braces. */
export function unfilledLines(text: string): string[] {
  return linesOf(text).filter((line) =>
    /^\s*(?:[-*+]|#+) (?:[^{}`]{0,40}[:—] )?\{[a-z][^{}]*\}\s*$/.test(line),
  );
}
