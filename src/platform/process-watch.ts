import { hasProcFolder } from './process-table.ts';
import { isUnusedPid, localPid, processState } from './processes.ts';
import { MINUTE } from './time.ts';

type ProcessState = ReturnType<typeof processState>;

const ASK_PS_EVERY = MINUTE;

/** For asking about the same processes again and again, which without /proc would run `ps` each time. */
export class ProcessWatch {
  readonly #known = new Map<string, { state: ProcessState; at: number }>();

  stateOf(name: string): ProcessState {
    const known = this.#known.get(name);
    if (known?.state === 'ended') return 'ended';
    const pid = localPid(name);
    // An ID that was in use at every look has had no time to pass to another process.
    const isRecent = known !== undefined && Date.now() - known.at < ASK_PS_EVERY;
    if (isRecent && !hasProcFolder() && pid !== null && !isUnusedPid(pid)) return known.state;
    const state = processState(name);
    this.#known.set(name, { state, at: Date.now() });
    return state;
  }
}
