import { isUtf8 } from 'node:buffer';

// A file's name is bytes. In one that is not UTF-8, each byte past ASCII is kept as a lone surrogate, so that the
// file can be found again.

const ESCAPE = 0xdc00;
const ESCAPED_BYTE = /([\udc80-\udcff])/u;

/** The fields of a listing in which each ends with a NUL, as git gives it with `-z`. */
export function fieldsOf(listing: Buffer): string[] {
  if (isUtf8(listing)) return listing.toString().split('\0').slice(0, -1);
  return listing
    .toString('latin1')
    .split('\0')
    .slice(0, -1)
    .map((field) => nameOf(Buffer.from(field, 'latin1')));
}

export function nameOf(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return String.fromCharCode(...[...bytes].map((byte) => (byte < 0x80 ? byte : ESCAPE + byte)));
}

/** What `node:fs` and git need in order to find the file. */
export function onDisk(path: string): string | Buffer {
  if (!ESCAPED_BYTE.test(path)) return path;
  const parts = path.split(ESCAPED_BYTE);
  return Buffer.concat(
    parts.map((part, index) =>
      index % 2 === 0 ? Buffer.from(part) : Buffer.of(part.charCodeAt(0) - ESCAPE),
    ),
  );
}

/** The input of a git command that takes `-z --stdin`. */
export function listingOf(paths: readonly string[]): string | Buffer {
  return onDisk(paths.map((path) => `${path}\0`).join(''));
}
