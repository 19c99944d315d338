import { fieldsOf, listingOf } from '../../../platform/file-names.ts';
import {
  attributeCheck,
  INDEX,
  parseAttributes,
  parseIndex,
  parseStatus,
  parseTreeDiff,
  STATUS,
  treeDiff,
  type IndexEntry,
  type Status,
  type TreeDiff,
} from '../../../platform/git-status.ts';
import { lookWithGit } from '../../../platform/git.ts';
import { unique } from '../../../platform/lists.ts';
import type { Handling } from './content.ts';

export interface Listing extends Status {
  readonly index: ReadonlyMap<string, IndexEntry>;
  /** Git's config, by keys in lower case. */
  readonly settings: ReadonlyMap<string, string>;
}

const isOff = (value: string): boolean => /^(false|no|off|0)$/i.test(value);

/** What git knows of one folder. Paths are relative to that folder. */
export class Repository {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  #git(args: readonly string[], input?: string | Buffer): Promise<Buffer> {
    return lookWithGit(this.folder, args, {}, input);
  }

  /** None when git fails. */
  async lines(args: readonly string[]): Promise<string[]> {
    const output = await this.#git(args).catch(() => '');
    return output.toString().split('\n').filter(Boolean);
  }

  async list(): Promise<Listing> {
    const [status, index, config] = await Promise.all([
      this.#git([...STATUS, '--', '.']),
      this.#git(INDEX),
      this.#git(['config', '--list', '-z']),
    ]);
    const settings = fieldsOf(config).map((setting): [string, string] => {
      const [key = '', value = 'true'] = setting.split('\n');
      return [key, value];
    });
    return {
      ...parseStatus(this.folder, status),
      index: new Map(parseIndex(index).map((entry) => [entry.path, entry])),
      settings: new Map(settings),
    };
  }

  /** Null stands for the time before the first commit. */
  async between(from: string | null, to: string | null): Promise<TreeDiff> {
    return from === to ? new Map() : parseTreeDiff(await this.#git(treeDiff(from, to)));
  }

  async attributes(
    paths: readonly string[],
    names: readonly string[],
  ): Promise<ReturnType<typeof parseAttributes>> {
    return parseAttributes(
      paths.length === 0 ? Buffer.of() : await this.#git(attributeCheck(names), listingOf(paths)),
    );
  }

  async handlingOf(paths: readonly string[], listing: Listing): Promise<(path: string) => Handling> {
    const { index, untracked, settings, head } = listing;
    const attribute = await this.attributes(paths, ['filter', 'working-tree-encoding', 'text', 'eol']);
    const named = (path: string, name: string): string | undefined => {
      const value = attribute(path, name);
      return value === 'set' || value === 'unset' ? undefined : value;
    };
    const convertsAll = !isOff(settings.get('core.autocrlf') ?? 'false');
    return (path) => {
      const text = attribute(path, 'text') ?? named(path, 'eol');
      return {
        isIgnored: !index.has(path) && !untracked.has(path),
        filter: named(path, 'filter'),
        encoding: named(path, 'working-tree-encoding'),
        convertsLineEnds: text === undefined ? convertsAll : text !== 'unset',
        mode: isOff(settings.get('core.filemode') ?? '') ? (index.get(path)?.mode ?? '100644') : undefined,
        idLength: head?.length ?? 0,
      };
    };
  }

  /** By ID. One that is missing is left out. */
  async sizes(ids: readonly string[]): Promise<Map<string, number>> {
    if (ids.length === 0) return new Map();
    const output = await this.#git(['cat-file', '--batch-check'], `${unique(ids).join('\n')}\n`).catch(
      () => '',
    );
    const found = output.toString().matchAll(/^(\w+) \w+ (\d+)$/gm);
    return new Map([...found].map(([, id = '', size]) => [id, Number(size)]));
  }

  async read(ids: readonly string[]): Promise<Map<string, Buffer>> {
    const contents = new Map<string, Buffer>();
    if (ids.length === 0) return contents;
    const output = await this.#git(['cat-file', '--batch'], `${unique(ids).join('\n')}\n`);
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

  /** Agents can write the journal, which names commits. */
  async hasCommit(id: string): Promise<boolean> {
    return /^[0-9a-f]{40,64}$/.test(id) && (await this.sizes([id])).has(id);
  }
}
