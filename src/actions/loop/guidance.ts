import { readFileSync } from 'node:fs';
import { decodeWhole } from '../../platform/encoding.ts';
import { causeOf, Refusal } from '../../platform/errors.ts';
import { checkMessageSize } from '../../platform/limits.ts';
import { unique } from '../../platform/lists.ts';
import { loadLoops } from '../../protocols/loop/loops.ts';
import { earlierLessons } from '../../protocols/loop/retro.ts';
import { checkText } from './checks.ts';

// What the supervisor tells the executor beyond the objective.

export interface ConstraintRequest {
  readonly constraint?: readonly string[];
  /** Also take the constraints that earlier loops' retros suggest. */
  readonly fromRetros?: boolean;
}

export function chosenConstraints(
  root: string,
  { constraint = [], fromRetros }: ConstraintRequest,
): string[] {
  const lessons = fromRetros ? earlierLessons(loadLoops(root)) : [];
  return unique([...constraint.map((text) => checkText(text, '--constraint')), ...lessons]);
}

const FRONT_MATTER = /^---\r?\n[^]*?\r?\n---\r?\n/;

/** The text of a persona, or of an agent definition. It is read once, so that no executor can rewrite its own. */
export function readPersona(path: string): string {
  let text: string;
  try {
    text = decodeWhole(readFileSync(path)).replace(FRONT_MATTER, '').trim();
  } catch (error) {
    throw new Refusal(`Cannot read the persona ${path}: ${causeOf(error)}.`);
  }
  if (text === '') throw new Refusal(`The persona ${path} has no text.`);
  checkMessageSize(text);
  return text;
}
