import { splitBlocks } from '../../../files/reading/blocks.ts';
import { escapeText, unescapeLines } from '../../../files/reading/escaping.ts';
import { linesOf } from '../../../platform/words.ts';

// The free-form files: READY notes, snapshots, handoffs and retros.

/** Whether anyone has written more than headings and blank lines. */
export function hasRealText(text: string | null | undefined): boolean {
  return linesOf(text ?? '').some((line) => line.trim() !== '' && !/^\s*#{1,6}\s/.test(line));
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

export function handoffTemplate(agent: string): string {
  return template(`Handoff — ${agent}`, {
    'Role & Task': '',
    'What I Was About To Do': '',
    'Key Context': '',
    'Open Advice': '',
    'Recommended Start': '',
  });
}

export function snapshotTemplate(agent: string, task: string): string {
  return template(`Rotation Snapshot — ${agent}`, {
    Task: task,
    'Files Touched': '',
    'Verification Run': '',
    'Open Advice': '',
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
