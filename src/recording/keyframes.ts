import { BOARD_KINDS } from '../board/sources.ts';
import { TEAM_PATH, type Append, type FileChange } from '../files/reading/change.ts';
import { noFiles, readChanges, withNothingDerived, type Files } from '../files/reading/files.ts';
import { MINUTE } from '../platform/time.ts';
import { EDIT_LOG } from '../protocols/pairing/files.ts';

const FIRST_SPACING = 1000;
/** Past this many, every other one is dropped, so that memory grows no faster than the recording. */
const MAX_KEYFRAMES = 128;

/** The edit log has no dates, and counts them back from the time of the append. Over this little, they come out the same. */
const LONGEST_JOINED_GAP = 60 * MINUTE;

/** Appends that have been joined, and where they stand among the other changes. */
interface Run {
  readonly index: number;
  readonly append: Append;
}

/** Half of all changes are a line for the edit log, whose reader copies its window for each append. */
function withEditsJoined(changes: readonly FileChange[]): FileChange[] {
  const joined: FileChange[] = [];
  let last = null as Run | null;
  for (const change of changes) {
    if (change.path !== EDIT_LOG || change.op !== 'append') {
      if (change.path === EDIT_LOG || change.path === TEAM_PATH) last = null;
      joined.push(change);
      continue;
    }
    const gap: number = change.at - (last?.append.at ?? Infinity);
    last =
      last !== null && gap >= 0 && gap <= LONGEST_JOINED_GAP
        ? { index: last.index, append: { ...change, text: last.append.text + change.text } }
        : { index: joined.length, append: change };
    joined[last.index] = last.append;
  }
  return joined;
}

/** The files after any number of changes. A seek plays on from the state that was kept last before it. */
export class Keyframes {
  readonly #changes: readonly FileChange[];
  readonly #start = noFiles(BOARD_KINDS);
  #kept: Files[] = [this.#start];
  #spacing = FIRST_SPACING;
  #last = { applied: 0, files: this.#start };

  /** `changes` may grow at its end. */
  constructor(changes: readonly FileChange[]) {
    this.#changes = changes;
  }

  filesAfter(count: number): Files {
    const nearest = Math.min(Math.floor(count / this.#spacing), this.#kept.length - 1);
    const canPlayOn = this.#last.applied <= count && this.#last.applied >= nearest * this.#spacing;
    let { applied, files } = canPlayOn
      ? this.#last
      : { applied: nearest * this.#spacing, files: withNothingDerived(this.#kept[nearest] ?? this.#start) };
    while (applied < count) {
      const next = Math.min(count, (Math.floor(applied / this.#spacing) + 1) * this.#spacing);
      files = readChanges(files, withEditsJoined(this.#changes.slice(applied, next)));
      applied = next;
      if (applied === this.#kept.length * this.#spacing) this.#keep(files);
    }
    this.#last = { applied, files };
    return files;
  }

  #keep(files: Files): void {
    this.#kept.push(withNothingDerived(files));
    if (this.#kept.length <= MAX_KEYFRAMES) return;
    this.#kept = this.#kept.filter((_, index) => index % 2 === 0);
    this.#spacing *= 2;
  }
}
