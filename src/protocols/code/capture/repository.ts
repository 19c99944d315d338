import { lookWithGit, withPrograms, type GitEnvironment } from '../../../platform/git.ts';
import { isoSeconds, SECOND } from '../../../platform/time.ts';
import { excerpt } from '../../../platform/words.ts';
import type { Commit } from '../formats/records.ts';
import { CODE_LIMITS } from '../limits.ts';

const fields = (output: Buffer): string[] => output.toString().split('\0').filter(Boolean);

export interface Blob {
  readonly id: string;
  readonly mode: string;
  readonly size: number;
}

export interface Listing {
  readonly head: string | null;
  /** What differs from `head`, tracked files first. */
  readonly dirty: ReadonlySet<string>;
  /** Every file that is tracked, or untracked and not ignored. */
  readonly visible: ReadonlySet<string>;
  /** Tracked files that git was told not to look at, as outside a sparse checkout. */
  readonly unwatched: ReadonlySet<string>;
}

/** More paths than this are quicker to pick from a whole listing than to name one by one. */
const MAX_PATHSPECS = 100;

/** What git knows of one folder. Paths are relative to that folder. */
export class Repository {
  readonly #folder: string;
  readonly #env: GitEnvironment;

  constructor(folder: string) {
    this.#folder = folder;
    this.#env = withPrograms({}, folder, { GIT_LITERAL_PATHSPECS: '1' });
  }

  #git(args: readonly string[], input?: string): Promise<Buffer> {
    return lookWithGit(this.#folder, args, this.#env, input);
  }

  async list(): Promise<Listing> {
    const statusOptions = ['--untracked-files=all', '--no-renames', '--ignore-submodules=all'];
    const [place, status, index] = await Promise.all([
      this.#git(['rev-parse', '--show-prefix', '--revs-only', 'HEAD']),
      this.#git(['status', '--porcelain', '-z', ...statusOptions, '--', '.']),
      this.#git(['ls-files', '-z', '-v']),
    ]);
    const [prefix = '', head = ''] = place.toString().split('\n');
    const visible = new Set<string>();
    const unwatched = new Set<string>();
    for (const entry of fields(index)) (/^[HM]/.test(entry) ? visible : unwatched).add(entry.slice(2));
    const dirty = new Set<string>();
    for (const entry of fields(status)) {
      const path = entry.slice('XY '.length + prefix.length);
      dirty.add(path);
      if (entry.startsWith('??')) visible.add(path);
    }
    return { head: head || null, dirty, visible, unwatched };
  }

  /** The paths that differ between two commits. Null stands for the time before the first. */
  async pathsBetween(from: string | null, to: string | null): Promise<string[]> {
    if (from === to) return [];
    const only = ['-r', '-z', '--name-only'];
    const args =
      from === null || to === null
        ? ['ls-tree', ...only, from ?? to ?? '']
        : ['diff-tree', ...only, '--no-renames', '--relative', from, to];
    return fields(await this.#git(args));
  }

  /** Oldest first. */
  async commitsBetween(from: string | null, to: string | null): Promise<Commit[]> {
    if (to === null || from === to) return [];
    const most = `--max-count=${CODE_LIMITS.commitsInSnapshot}`;
    const range = from === null ? to : `${from}..${to}`;
    const output = await this.#git(['rev-list', most, '--reverse', '--format=%H%x00%ct%x00%an%x00%s', range]);
    return output
      .toString()
      .split('\n')
      .filter((line) => line.includes('\0'))
      .map((line) => {
        const [hash = '', seconds, author = '', subject = ''] = line.split('\0');
        return { hash, at: isoSeconds(Number(seconds) * SECOND), author, subject: excerpt(subject, 200) };
      });
  }

  /** Those of `paths` that are files in the commit. */
  async blobsIn(commit: string | null, paths: readonly string[]): Promise<Map<string, Blob>> {
    const blobs = new Map<string, Blob>();
    if (commit === null || paths.length === 0) return blobs;
    const wanted = new Set(paths);
    const pathspecs = paths.length > MAX_PATHSPECS ? [] : paths;
    for (const entry of fields(await this.#git(['ls-tree', '-r', '-z', '-l', commit, '--', ...pathspecs]))) {
      const [, mode = '', id = '', size, path = ''] = /^(\d+) blob (\w+) +(\d+)\t(.*)$/s.exec(entry) ?? [];
      if (wanted.has(path)) blobs.set(path, { id, mode, size: Number(size) });
    }
    return blobs;
  }

  /** Their bytes, by ID. One that a partial clone lacks is left out. */
  async read(blobs: readonly Blob[]): Promise<Map<string, Buffer>> {
    const contents = new Map<string, Buffer>();
    if (blobs.length === 0) return contents;
    const output = await this.#git(['cat-file', '--batch'], blobs.map(({ id }) => `${id}\n`).join(''));
    let position = 0;
    while (position < output.length) {
      const start = output.indexOf('\n', position) + 1;
      const [id = '', type, size] = output.toString('utf8', position, start - 1).split(' ');
      position = start;
      if (type !== 'blob') continue;
      contents.set(id, output.subarray(start, start + Number(size)));
      position += Number(size) + 1;
    }
    return contents;
  }

  /** A blob with the line ends that a checkout of `path` would give it. */
  async readAsCheckedOut({ id }: Blob, path: string): Promise<Buffer> {
    const prefix = (await this.#git(['rev-parse', '--show-prefix'])).toString().replace(/\n$/, '');
    return this.#git(['cat-file', '--filters', `--path=${prefix}${path}`, id]);
  }

  async hasCommit(id: string): Promise<boolean> {
    const answer = await this.#git(['cat-file', '--batch-check'], `${id}\n`);
    return answer.toString().startsWith(`${id} commit `);
  }
}
