import type { ReactNode } from 'react';
import { Refusal } from '../platform/errors.ts';
import type { Hold } from '../protocols/holds/hold.ts';
import type { Post } from '../protocols/mail/post.ts';
import type { Entry, Need } from '../protocols/report.ts';
import type { Team } from '../protocols/pairing/teams.ts';

export interface Detail {
  readonly title: string;
  readonly body: ReactNode;
}

/** What the selected row is about. Commands act on this, whichever pane it comes from. */
export interface Subject {
  readonly agent?: string;
  readonly task?: string;
  readonly advice?: string;
  readonly message?: string;
  readonly loop?: string;
  readonly file?: string;
  /** A line of `file`. */
  readonly line?: number;
  readonly entry?: Entry;
  readonly need?: Need;
  readonly team?: Team;
  readonly hold?: Hold;
  readonly post?: Post;
  /** What Enter shows. */
  readonly detail?: Detail;
}

/** A part of the subject that a command cannot do without. */
export function selected<Value>(value: Value | undefined, what: string): Value {
  if (value === undefined) throw new Refusal(`Select ${what} first.`);
  return value;
}
