import { ADAPTERS, type Client } from '../clients/adapters.ts';
import { allProcesses, commandLineOf, offspringOf } from '../platform/process-table.ts';
import type { ProcessWatch } from '../platform/process-watch.ts';
import { nameOfProcess } from '../platform/processes.ts';
import { SECOND } from '../platform/time.ts';
import { screenshotOf, type Pane, type PaneAddress } from '../platform/tmux-pane.ts';

// Codex may run its conversations in a daemon, whose life says nothing of the window that the human uses.

const SEARCH_AGAIN_AFTER = 5 * SECOND;

interface Search {
  /** The window's process, by `processName`. */
  readonly found: string | null;
  readonly isGone: boolean;
  readonly at: number;
}

function windowIn({ pid, isDead }: Pane, client: Client): string | null {
  const window = (isDead ? [] : offspringOf(pid, allProcesses())).find(
    (each) => !each.isZombie && !ADAPTERS[client].process.isShared?.(commandLineOf(each.pid)),
  );
  return window ? nameOfProcess(window) : null;
}

/** Finds the client's process in an agent's pane once, and from then on only asks whether it lives. */
export class WindowWatch {
  readonly #processes: ProcessWatch;
  readonly #searches = new Map<string, Search>();

  constructor(processes: ProcessWatch) {
    this.#processes = processes;
  }

  isGone(address: PaneAddress, client: Client): boolean {
    const key = `${address.server ?? ''} ${address.pane}`;
    const last = this.#searches.get(key);
    if (last?.found && this.#processes.stateOf(last.found) !== 'ended') return false;
    if (last?.found === null && Date.now() - last.at < SEARCH_AGAIN_AFTER) return last.isGone;
    const pane = screenshotOf(address)?.pane;
    const found = pane ? windowIn(pane, client) : null;
    // That tmux gives no pane may only mean that it is out of reach.
    const isGone = pane ? found === null : last !== undefined && (last.found !== null || last.isGone);
    this.#searches.set(key, { found, isGone, at: Date.now() });
    return isGone;
  }
}
