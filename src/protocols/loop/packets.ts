import { posix } from 'node:path';
import { KB } from '../../platform/limits.ts';
import { listed } from '../../platform/words.ts';
import { printable } from '../../platform/sanitize.ts';
import { STAGES } from './job.ts';
import { readDocument } from './gates/documents.ts';
import { diffBetween } from './git/work.ts';
import { forkPoint } from '../branch/content.ts';
import { bullets, document, fenced, quoted } from './markdown.ts';
import type { Correction, LoopRecord, Order } from './record.ts';
import { findingText, type ReviewGate } from './summary.ts';

// An executor remembers nothing between runs, so every packet stands on its own.

export interface Packet {
  /** Its name in the loop's folder. */
  readonly file: string;
  readonly text: string;
}

type Section = readonly [string, string];

const MAX_QUOTED = 32 * KB;

const TASKS: Record<ReviewGate, (paths: LoopRecord['documents']) => string> = {
  spec: ({ spec }) =>
    `Write the design spec to \`${spec}\`, and change no other file. Say what will be built, how it fits the existing code and decision records, and how success will be seen.`,
  plan: ({ plan }) =>
    `Write the implementation plan for the approved spec to \`${plan}\`, and change no other file.`,
  qa: () => 'Carry out the approved plan: write the code and its tests.',
};

const CRITERIA: Record<ReviewGate, readonly string[]> = {
  spec: [
    'It leaves nothing open: no TODO, TBD, REPLACE or other placeholder, and no heading without text.',
    "It agrees with the project's decision records and patterns.",
  ],
  plan: [
    'A section headed "Files" names each file to add or change by its path, grouped by dependency layer.',
    'A section headed "Verification" says which automated checks will show that it works.',
  ],
  qa: [
    'The verification passes. The supervisor runs it once you have stopped.',
    'The changes follow the plan, and do no more than it says.',
  ],
};

function fromWorkFolder({ prefix }: LoopRecord, path: string): string {
  return posix.relative(`/${prefix}`, `/${path}`);
}

function excerptOf(text: string): string {
  if (text.trim() === '') return '';
  return fenced(
    text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}\n[The rest is in the files.]` : text,
  );
}

function constraintsOf(record: LoopRecord): string[] {
  const deletable = record.allowedDeletions.map((scope) => `\`${fromWorkFolder(record, scope) || '.'}\``);
  return [
    'Do not run git, and do not touch `.git`. The supervisor does all version control, and rejects work that used it.',
    'Work only inside the current folder, and make no symbolic link that leads out of it.',
    `Delete or move no existing file${deletable.length > 0 ? `, except ${listed(deletable)}` : ''}.`,
    'Change nothing inside a git submodule.',
    'Leave approved documents exactly as they are. Any change reopens their review.',
    "Write the test before the code that it tests, and keep to the project's conventions.",
    ...record.constraints,
  ];
}

async function correctionSections(
  record: LoopRecord,
  gate: ReviewGate,
  { feedback, findings, errors }: Correction,
  tree: string,
): Promise<Section[]> {
  const work =
    gate === 'qa'
      ? await diffBetween(record, await forkPoint(record), tree)
      : readDocument(record, gate).text;
  return [
    ['Feedback / Failure Reason', quoted(feedback)],
    ['Required Fixes', bullets(['Act on all of the feedback.', ...findings.map(findingText)])],
    ['Error Logs', excerptOf(printable(errors))],
    ['The Rejected Work', excerptOf(work ?? '')],
  ];
}

export async function packetFor(
  record: LoopRecord,
  { gate, correction }: Order,
  tree: string,
): Promise<Packet> {
  const { id, objective, documents, adrs, approvals } = record;
  const paths = {
    spec: fromWorkFolder(record, documents.spec),
    plan: fromWorkFolder(record, documents.plan),
  };
  const approved = (name: 'spec' | 'plan'): string =>
    approvals.some((approval) => approval.gate === name)
      ? excerptOf(readDocument(record, name).text ?? '')
      : '';
  const context = [
    'You are the executor. A supervisor reviews your spec, then your plan, then your build.',
    `Stage: ${STAGES[gate]}`,
    `Spec: \`${paths.spec}\``,
    `Plan: \`${paths.plan}\``,
    ...adrs.map(({ path, title }) => `Decision record: \`${fromWorkFolder(record, path)}\`, ${title}`),
  ];
  const number = String(correction?.number).padStart(3, '0');
  const title = correction ? `Correction packet ${number}` : 'Strategy packet';
  return {
    file: `packets/${correction ? `correction_packet_${number}` : `task_packet_${STAGES[gate]}`}.md`,
    text: document(`${title}: ${id}`, [
      ['Persona', record.persona && quoted(record.persona)],
      ['Objective', quoted(objective)],
      ['Context', bullets(context)],
      ['Implementation Tasks', TASKS[gate](paths)],
      ...(correction ? await correctionSections(record, gate, correction, tree) : []),
      ['Acceptance Criteria', bullets(CRITERIA[gate])],
      ['Constraints', bullets(constraintsOf(record))],
      ['The Approved Spec', approved('spec')],
      ['The Approved Plan', approved('plan')],
      [
        'Handoff Instruction',
        'Write the files, say in a few lines what you did, and stop. Nobody can answer a question.',
      ],
    ]),
  };
}
