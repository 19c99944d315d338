import type { TeamWrite } from '../protocols/pairing/operations/team-write.ts';

export interface Finding {
  /** What is wrong. */
  readonly fault: string;
  /** The file whose warnings this finding stands for. */
  readonly explains?: { readonly file: string; readonly line?: number };
  /** What `--fix` does about it. */
  readonly cure: string;
  /** The files that the cure replaces, of which a copy is kept first. */
  readonly replaces: readonly string[];
  readonly repair: (write: TeamWrite) => void;
  /** It wedges nothing, so it does not fail the check. */
  readonly isHarmless?: boolean;
}
