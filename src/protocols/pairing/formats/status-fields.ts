import { excerpt } from '../../../platform/words.ts';
import { BULLET, outcomeAtStart, readField, withoutMarks, type Closed } from './advice-lines.ts';

// Advice that is resolved by editing the `- Status:` and `- Resolution:` bullets under it.

export interface Fielded {
  readonly lines: readonly string[];
  /** Its heading says neither open nor an outcome, so bullets under it may. */
  readonly readsFields: boolean;
  readonly isFiledAsResolved: boolean;
}

type Verdict = { readonly outcome: Closed; readonly text: string } | { readonly doubt: string } | null;

/** How the bullets close the advice, or why they leave a doubt. Null when it is plainly open. */
export function verdictOfFields({ lines, readsFields, isFiledAsResolved }: Fielded): Verdict {
  // Under a heading that says open, only a bullet looks like an edit in place.
  const isField = (line: string): boolean => (readsFields ? !line.startsWith('\\') : BULLET.test(line));
  // Bullets under a later heading that could not be read are another entry's.
  const end = lines.findIndex((line) => /^#{1,3} (?!\W*resolution)/i.test(line));
  const fields = (end === -1 ? lines : lines.slice(0, end)).filter(isField).map(readField);
  const [status, resolution] = (['status', 'resolution'] as const).map(
    (name) => fields.findLast((field) => field?.name === name)?.value,
  );
  const stated = outcomeAtStart(withoutMarks(status ?? ''));
  if (!readsFields) return stated && { doubt: 'its heading says open, and its Status line does not' };

  const resolved = outcomeAtStart(withoutMarks(resolution ?? ''));
  const closing = status === undefined || stated?.outcome === 'RESOLVED' ? (resolved ?? stated) : stated;
  if (closing) return { outcome: closing.outcome, text: resolved?.text ?? resolution ?? closing.text };
  if (status === undefined) {
    return isFiledAsResolved ? { doubt: 'it is filed as resolved, with no outcome' } : null;
  }
  return /^\W*open/i.test(status) ? null : { doubt: `the status "${excerpt(status, 30)}" is not known` };
}
