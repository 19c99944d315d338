/** The file now holds `text`. */
export interface Write {
  readonly op: 'write';
  readonly path: string;
  /** The file's modification time. */
  readonly at: number;
  readonly text: string;
  /** Present when `text` is only the end of a long log: how many lines come before it, or null until they are counted. */
  readonly linesBefore?: number | null;
}

export interface Append {
  readonly op: 'append';
  readonly path: string;
  readonly at: number;
  readonly text: string;
}

/** A part of the text was replaced. Offsets count UTF-16 code units. Only for formats that say they can take it. */
export interface Splice {
  readonly op: 'splice';
  readonly path: string;
  readonly at: number;
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** The lines before the end that was read have now been counted. */
export interface Count {
  readonly op: 'count';
  readonly path: string;
  readonly at: number;
  readonly linesBefore: number;
}

export interface Remove {
  readonly op: 'remove';
  readonly path: string;
  readonly at: number;
}

/** The file exists and cannot be read. */
export interface Fault {
  readonly op: 'fault';
  readonly path: string;
  readonly at: number;
  readonly reason: string;
}

export type TextChange = Write | Append | Splice | Count;

/**
 * The one unit of input, live or replayed. Paths are relative to the project. One that starts with
 * `@` is virtual: it holds something that is not a file in the project, such as what git reports.
 */
export type FileChange = TextChange | Remove | Fault;

/** The virtual file that names the team on show. Its text is empty when there is none. */
export const TEAM_PATH = '@team';

export function virtualWrite(path: string, text: string, at = Date.now()): Write {
  return { op: 'write', path, at, text };
}

export function textAfter(before: string, change: TextChange): string {
  switch (change.op) {
    case 'write':
      return change.text;
    case 'append':
      return before + change.text;
    case 'splice':
      return before.slice(0, change.start) + change.text + before.slice(change.end);
    case 'count':
      return before;
  }
}
