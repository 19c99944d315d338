import { closeSync, constants, fstatSync, lstatSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { readRange } from '../../files/read.ts';
import { attempt } from '../../platform/errors.ts';
import { groupBy } from '../../platform/lists.ts';
import { SESSIONS_FOLDER } from '../../platform/project.ts';
import { isInMailbox } from '../mail/mailboxes.ts';

// Which of a project's files are its code, for snapshots and verifications alike.

/** A review says this of itself, near its start or at its end. */
export const EXPORT_MARK = 'Written by popcorn export';

/** Agents can write what we store, so a path from there may try to leave the project. */
function isProjectFile(path: string): boolean {
  const names = path.split('/');
  // A project further down has sessions of its own, but nothing there is a program.
  const isSessions =
    names.includes(SESSIONS_FOLDER) &&
    (names[0] === SESSIONS_FOLDER ||
      /\.(md|json)$/.test(path) ||
      !SOURCE_NAME.test(path) ||
      path.endsWith('/.gitignore'));
  return !isSessions && names.every((name) => !['', '.', '..', '.git'].includes(name));
}

function endsOf(file: string): string {
  const fd = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const { size } = fstatSync(fd);
    return (
      readRange(fd, 0, Math.min(size, 200)).toString() +
      readRange(fd, Math.max(0, size - 50), size).toString()
    );
  } finally {
    closeSync(fd);
  }
}

/** A recording or a review that the lead has written into the project. */
export function isOurOutput(folder: string, path: string): boolean {
  const isReview = /\.(html|md)$/i.test(path);
  if (!isReview && SOURCE_NAME.test(path) && !path.endsWith('.json')) return false;
  const ends = attempt(() => endsOf(join(folder, path))) ?? '';
  const isCast = path.endsWith('.cast') && ends.startsWith('{"version":2');
  return (
    isCast || ends.startsWith('{"format":"popcorn-recording"') || (isReview && ends.includes(EXPORT_MARK))
  );
}

/**
 * While Claude Code's sandbox runs a command, it covers names such as `.bashrc` that it protects. Inside they
 * are devices, and outside empty files that nobody may write.
 */
export function isPlaceholder(folder: string, path: string): boolean {
  const stats = attempt(() => lstatSync(join(folder, path), { throwIfNoEntry: false }));
  return (
    stats !== undefined && (stats.isCharacterDevice() || (stats.size === 0 && (stats.mode & 0o222) === 0))
  );
}

/** What agents write to each other is no code, although it is committed. */
export function isCode(folder: string, path: string, isUntracked: boolean): boolean {
  if (!isProjectFile(path) || isInMailbox(folder, path)) return false;
  return !isUntracked || !(isPlaceholder(folder, path) || isOurOutput(folder, path));
}

const OUTPUT_FOLDER =
  /(^|\/)(dist|build|out|target|obj|coverage|htmlcov|node_modules|__pycache__|test-results|(\w+-)?reports?|\.(next|nuxt|svelte-kit|turbo|gradle|tox|venv|nyc_output|\w*_?cache)|[^/]+\.egg-info)\//;
const SOURCE_FOLDER = /(^|\/)(src|lib|app|cmd|pkg|internal|scripts|tests?)\//;
const OUTPUT_NAME =
  /\.(log|out|tmp|pyc|o|class|tsbuildinfo|lcov|prof(raw)?|gc(da|no)|tap|trx)$|(^|\/)\.coverage|(^|[/._-])(reports?|results?|coverage|junit|lcov)([._-][^/]*)?\.(xml|json|html|txt|info|csv|md)$/i;
const SOURCE_NAME =
  /\.([cm]?[jt]sx?|vue|svelte|astro|pyi?|ipynb|rb|erb|rake|go|mod|rs|java|kts?|scala|groovy|gradle|clj[sc]?|[ch](c|h|pp|xx)?|mm?|cs|fs|\w+proj|swift|dart|php|p[lm]|lua|r|jl|exs?|erl|hs|mli?|elm|zig|nim|sol|(ba|z|fi)?sh|ps1|bat|sql|proto|graphql|prisma|tf|nix|cmake|mk|s?css|less|html?|xml|jsonc?|ya?ml|toml|ini|cfg|conf|properties|lock|mdx?|rst|csv|snap)$|(^|\/)(\w+file|\.\w+(rc|ignore)|\.gitattributes|requirements[^/]*\.txt|CMakeLists\.txt)$/i;

/**
 * What a file is, as far as its path tells: `output` such as a report or a log, `built` in a folder that a build
 * makes, `source` that people write, or `other`.
 */
export function kindOf(path: string): 'output' | 'built' | 'source' | 'other' {
  const outputAt = path.search(OUTPUT_FOLDER);
  const sourceAt = path.search(SOURCE_FOLDER);
  const isAmongSource = sourceAt !== -1 && (outputAt === -1 || sourceAt < outputAt);
  const isSource = SOURCE_NAME.test(path);
  if (isSource && isAmongSource) return 'source';
  if (OUTPUT_NAME.test(path)) return 'output';
  if (outputAt !== -1) return 'built';
  return isSource || isAmongSource ? 'source' : 'other';
}

/** The folder that a build has made for the file, with its slash. */
export function outputFolderOf(path: string): string | null {
  const match = OUTPUT_FOLDER.exec(path);
  return match && kindOf(path) !== 'source' ? path.slice(0, match.index + match[0].length) : null;
}

/** Nobody writes more new files than this in one folder by hand. */
const MAX_WRITTEN = 200;

/** Gives whether one of these new files is likely a build's: by its path, or by the crowd that it is in. */
export function bulkAmong(paths: readonly string[]): (path: string) => boolean {
  const topOf = (path: string): string => path.split('/').slice(0, -1).slice(0, 2).join('/');
  const crowds = [...groupBy(paths, topOf).values()].filter(({ length }) => length > MAX_WRITTEN);
  const bulk = new Set([
    ...crowds.flat(),
    ...paths.filter((path) => ['built', 'output'].includes(kindOf(path))),
  ]);
  return (path) => bulk.has(path);
}
