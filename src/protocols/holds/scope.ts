import { posix } from 'node:path';
import picomatch from 'picomatch';
import { unique } from '../../platform/lists.ts';
import { memo } from '../../platform/memo.ts';

// A scope is a file, a folder or a glob, relative to the repository. `.` is all of it.

/** One spelling for each scope: `./src//lib/` is `src/lib`. */
export function normalScope(written: string): string {
  if (/^([\w-][\w.-]*\/)*[\w-][\w.-]*$/.test(written)) return written;
  return posix.normalize(written.trim().normalize()).replace(/(.)\/$/, '$1');
}

/** Brackets and parentheses alone make no glob, because frameworks put them in folder names. */
export function isGlob(scope: string): boolean {
  return /[*?]|\{.*,.*\}/.test(scope);
}

/** Whether a scope in its normal spelling, or one of a glob's alternatives, lies outside the repository. */
export function leadsOutside(scope: string): boolean {
  return /^(\{(.*,)?)?[/~]|(^|[/{,])\.\.($|[/},])/.test(scope);
}

/** The folder that `src/*` and `src/**` stand for, or the scope itself. */
export function withoutOpenEnd(scope: string): string {
  return scope.replace(/(^|\/)(\*\*\/)*\*{1,2}$/, '') || '.';
}

export function sameScope(a: string, b: string): boolean {
  return withoutOpenEnd(a) === withoutOpenEnd(b);
}

function isBelow(folder: string, path: string): boolean {
  return folder === '.' || path === folder || path.startsWith(`${folder}/`);
}

const MAX_STARS = 8;

const matcherFor = memo((glob: string): ((path: string) => boolean) => {
  // Each further star multiplies the time that a failing match can take.
  if (glob.length > 1000 || glob.split(/\*+/).length - 1 > MAX_STARS) return () => false;
  return picomatch([glob, `${glob}/**`], { dot: true, noextglob: true, nonegate: true });
});

/** Frameworks begin names with a bracket, as in `app/[id]`. In `v[12].ts`, or beside a wildcard, it is a class. */
function asPattern(glob: string): string {
  const escaped = (segment: string): string =>
    segment.replace(segment.startsWith('[') && !isGlob(segment) ? /[()[\]]/g : /[()]/g, '\\$&');
  return glob.split('/').map(escaped).join('/');
}

/** Whether `path` lies in `scope`. A glob covers what it matches, and everything below that. */
export function covers(scope: string, path: string): boolean {
  const whole = withoutOpenEnd(scope);
  return (
    isBelow(whole, path) || ((isGlob(whole) || whole.includes('[')) && matcherFor(asPattern(whole))(path))
  );
}

function segmentsCouldMeet(a: string, b: string): boolean {
  if (!isGlob(a) || !isGlob(b)) return covers(a, b) || covers(b, a);
  const start = (glob: string): string => /^[^*?{[]*/.exec(glob)?.[0] ?? '';
  const end = (glob: string): string => glob.split(/[*?}\]]/).at(-1) ?? '';
  return (
    (start(a).startsWith(start(b)) || start(b).startsWith(start(a))) &&
    (end(a).endsWith(end(b)) || end(b).endsWith(end(a)))
  );
}

/** Whether some path could lie in both scopes. Where two globs leave that open, they count as overlapping. */
export function overlaps(a: string, b: string): boolean {
  const [first, second] = [withoutOpenEnd(a), withoutOpenEnd(b)];
  if (covers(first, second) || covers(second, first)) return true;
  if (!isGlob(first) && !isGlob(second)) return false;
  const [left, right] = [first.split('/'), second.split('/')];
  for (const [index, segment] of left.entries()) {
    const other = right[index];
    if (other === undefined) return true;
    if (segment === '**' || other === '**') {
      const [lastLeft = '', lastRight = ''] = [left.at(-1), right.at(-1)];
      const namesFiles = lastLeft.includes('.') && lastRight.includes('.');
      return !namesFiles || segmentsCouldMeet(lastLeft, lastRight);
    }
    if (!segmentsCouldMeet(segment, other)) return false;
  }
  return true;
}

/** The words of free text that look like paths. */
export function pathsMentioned(text: string): string[] {
  const words = text.slice(0, 10_000).split(/[\s`"',;()]+/);
  const paths = words
    .map((word) => word.replace(/(:\d+(-\d+)?)?[.:!?]*$/, ''))
    .filter((word) => !word.includes('://') && /[\w*]\/|\/[\w*]|^[\w*-]{2,}\.[a-z]\w{0,5}$/i.test(word));
  return unique(paths.filter((path) => !/^(and\/or|w\/o?|n\/a)$/i.test(path)).map(normalScope));
}
