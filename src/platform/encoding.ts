export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

/** Tells the encoding from a file's first bytes: by its BOM, else by the zero byte in a UTF-16 letter. */
export function encodingOf(head: Uint8Array): Encoding {
  const [first, second] = head;
  if (first === undefined || second === undefined) return 'utf-8';
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return 'utf-16be';
  return 'utf-8';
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

export function decodeWhole(bytes: Buffer): string {
  const encoding = encodingOf(bytes);
  const isPlain = encoding === 'utf-8' && bytes[0] !== 0xef && (bytes.at(-1) ?? 0) < 0x80;
  return isPlain ? bytes.toString() : decoderFor(encoding)(bytes);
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
  const encoding = encodingOf(head);
  const bom = encode('\ufeff', encoding);
  return {
    encoding,
    bom: head.subarray(0, bom.length).equals(bom),
    crlf: /^[^\n]*\r\n/.test(decodeWhole(head)),
  };
}

export function encodeLike(text: string, style: TextStyle): Buffer {
  return encode(style.crlf ? text.replace(/\r?\n/g, '\r\n') : text, style.encoding);
}
