import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

/** A file is UTF-8 unless its first bytes are a BOM that says otherwise. */
export function encodingOf(head: Uint8Array): Encoding {
  return getBOMEncoding(head) ?? 'utf-8';
}

export function decodeWhole(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** Throws for a binary file, and for UTF-16 that has no BOM to say so. */
export function checkIsText(text: string): string {
  if (text.includes('\0')) throw new Error('it holds NUL bytes, so it is not text. Save it again as UTF-8');
  return text;
}

export function encode(text: string, encoding: Encoding): Buffer {
  if (encoding === 'utf-8') return Buffer.from(text);
  const bytes = Buffer.from(text, 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

export type Decode = (piece: Uint8Array) => string;

/** Decodes a file piece by piece. It drops the BOM, and holds back a character until it is whole. */
export function decoderFor(encoding: Encoding): Decode {
  const decoder = new TextDecoder(encoding);
  return (piece) => decoder.decode(piece, { stream: true });
}

/** The byte offset of each line break in `bytes`, which must start on a character. */
export function* lineBreaks(bytes: Buffer, encoding: Encoding): Generator<number> {
  const newline = encode('\n', encoding);
  for (let at = bytes.indexOf(newline); at !== -1; at = bytes.indexOf(newline, at + 1)) {
    if (at % newline.length === 0) yield at;
  }
}

export function countLineBreaks(bytes: Buffer, encoding: Encoding): number {
  if (encoding !== 'utf-8') return [...lineBreaks(bytes, encoding)].length;
  // The edit log may have millions of lines, and this loop is several times faster than the generator.
  let breaks = 0;
  for (let at = bytes.indexOf(0x0a); at !== -1; at = bytes.indexOf(0x0a, at + 1)) breaks += 1;
  return breaks;
}

/** How a file was saved, so that what we add to it matches. */
export interface TextStyle {
  readonly encoding: Encoding;
  readonly bom: boolean;
  readonly crlf: boolean;
}

export function styleOf(head: Buffer): TextStyle {
  return {
    encoding: encodingOf(head),
    bom: getBOMEncoding(head) !== null,
    crlf: /^[^\n]*\r\n/.test(decodeWhole(head)),
  };
}

export function encodeLike(text: string, style: TextStyle): Buffer {
  return encode(style.crlf ? text.replace(/\r?\n/g, '\r\n') : text, style.encoding);
}
