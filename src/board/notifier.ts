import { createHash } from 'node:crypto';
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { holderOf, isAbandoned } from '../files/lock.ts';
import type { Need, NeedKind } from '../protocols/report.ts';
import type { Config } from '../platform/config.ts';
import { attempt, errorCode } from '../platform/errors.ts';
import { processName } from '../platform/processes.ts';
import { printableJson } from '../platform/sanitize.ts';
import { isoSeconds, SECOND } from '../platform/time.ts';
import { stateFolder } from '../platform/user-folders.ts';
import { excerpt } from '../platform/words.ts';
import type { Board } from './board.ts';

/** One of these may follow another with no moment between, and only its text tells. */
const TOLD_BY_TEXT: readonly NeedKind[] = ['permission_prompt', 'question', 'failed'];

function keyOf(team: string | null, { kind, subject, text }: Need): string {
  return JSON.stringify([team, kind, subject, TOLD_BY_TEXT.includes(kind) && text]);
}

interface Notice {
  readonly kind: string;
  readonly subject: string;
  readonly text: string;
  readonly since: number;
}

/** Hands each new need, once it has lasted a moment, to the user's `notifications.command`. */
export class Notifier {
  readonly #root: string;
  readonly #settings: Config['notifications'];
  readonly #onFault: (message: string) => void;
  /** When each present need was first seen, or null once it is no news. */
  #known: Map<string, number | null> | null = null;
  readonly #claimed = new Set<string>();
  #sending: Promise<void> = Promise.resolve();

  constructor(root: string, settings: Config['notifications'], onFault: (message: string) => void) {
    this.#root = root;
    this.#settings = settings;
    this.#onFault = onFault;
  }

  /** To be called with each live board, and every second or two while `isPending`. */
  next({ needs, files, now }: Board): void {
    const { command, afterSeconds } = this.#settings;
    if (command === undefined) return;
    const known = new Map<string, number | null>();
    for (const need of needs) {
      const key = keyOf(files.team, need);
      if (known.has(key)) continue;
      // What was there at the start has been seen, or told by the watcher before this one.
      const before = this.#known === null ? null : this.#known.get(key);
      const seenAt = before === undefined ? now : before;
      const isDue = seenAt !== null && now - seenAt >= afterSeconds * SECOND;
      known.set(key, isDue ? null : seenAt);
      if (isDue && this.#claim(key)) this.send(files.team, { ...need, since: need.since ?? seenAt });
    }
    for (const key of this.#claimed) if (!known.has(key)) this.#release(key);
    this.#known = known;
  }

  get isPending(): boolean {
    return [...(this.#known?.values() ?? [])].some((seenAt) => seenAt !== null);
  }

  /** Waits for the commands that are under way. */
  async stop(): Promise<void> {
    await this.#sending;
    for (const key of this.#claimed) this.#release(key);
  }

  #claimPath(key: string): string {
    const name = createHash('sha256').update(`${this.#root}\n${key}`).digest('hex').slice(0, 32);
    return join(stateFolder(), 'notified', name);
  }

  /** Of several consoles and feeds, one tells. Where that cannot be settled, twice is better than never. */
  #claim(key: string): boolean {
    const path = this.#claimPath(key);
    const holder = holderOf(path);
    if (holder && !isAbandoned(holder)) return false;
    try {
      mkdirSync(dirname(path), { recursive: true });
      if (holder) rmSync(path, { force: true });
      symlinkSync(processName(), path);
      this.#claimed.add(key);
      return true;
    } catch (error) {
      return errorCode(error) !== 'EEXIST';
    }
  }

  #release(key: string): void {
    attempt(() => rmSync(this.#claimPath(key)));
    this.#claimed.delete(key);
  }

  /** Also for news that no board holds, such as the end of a run. */
  send(team: string | null, { kind, subject, text, since }: Notice): void {
    const { command } = this.#settings;
    if (command === undefined) return;
    this.#sending = this.#sending.then(async () => {
      const { maskSecrets } = await import('../platform/secrets.ts');
      const what = { kind, subject: maskSecrets(subject), text: maskSecrets(text) };
      const json = { project: this.#root, team, ...what, since: isoSeconds(since) };
      return this.#run(command, `${printableJson(json)}\n`);
    });
  }

  async #run(command: string, input: string): Promise<void> {
    const { runProgram, shellCommand } = await import('../platform/program.ts');
    let complaint = '';
    const failure = await runProgram(
      {
        ...shellCommand(command),
        // Not the project, where a relative path would find what an agent has put there.
        cwd: homedir(),
        input,
        env: { TMUX: process.env.TMUX },
        onStdout: () => undefined,
        onStderr: (lines) => (complaint = lines),
      },
      { minutes: 1, interruption: new AbortController().signal },
    );
    if (failure !== null) {
      this.#onFault(`notifications.command ${failure}${complaint && `: ${excerpt(complaint)}`}`);
    }
  }
}
