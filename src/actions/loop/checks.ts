import { Failure, Refusal } from '../../platform/errors.ts';
import { checkMessageSize } from '../../platform/limits.ts';
import { excerpt } from '../../platform/words.ts';
import { leadsOutside, normalScope } from '../../protocols/holds/scope.ts';

const MAX_MINUTES = 24 * 60;

export function checkText(text: string, option: string): string {
  if (text.trim() === '') throw new Failure(`${option} needs some text.`);
  checkMessageSize(text);
  return text.trim();
}

export function checkMinutes(minutes: number): number {
  if (minutes > 0 && minutes <= MAX_MINUTES) return minutes;
  throw new Refusal(`The time limit must be a number of minutes above 0, and at most ${MAX_MINUTES}.`);
}

export function checkDeletable(written: string): string {
  const scope = normalScope(checkText(written, 'A path'));
  if (!leadsOutside(scope)) return scope;
  throw new Refusal(`${excerpt(written, 80)} lies outside the repository. Give a path from its top.`);
}
