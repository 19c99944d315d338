export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** UTC to the second, as the protocols write it: `2026-12-25T03:49:52Z`. */
export function isoSeconds(at: number): string {
  return `${new Date(at).toISOString().slice(0, -5)}Z`;
}

export function isoMillis(at: number): string {
  return new Date(at).toISOString();
}

export function wholeSeconds(at: number): number {
  return Math.floor(at / SECOND) * SECOND;
}

const ISO_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?$/i;

/** Reads an ISO time. One with no zone is UTC, so that every machine reads it alike. */
export function parseTime(text: string | null | undefined): number | null {
  const match = ISO_TIME.exec(text?.trim() ?? '');
  const at = match ? Date.parse(`${match[1] ?? ''}T${match[2] ?? ''}${match[3] ?? 'Z'}`) : NaN;
  return Number.isNaN(at) ? null : at;
}

export function pad2(value: number): string {
  return String(value).padStart(2, '0');
}

/** The local time of day, `14:05`. */
export function clockTime(at: number): string {
  const date = new Date(at);
  return `${pad2(date.getHours())}:${pad2(date.getMinutes())}`;
}

/** A length of time in its largest units: `12s`, `6m`, `2h05m`, `3d`. */
export function duration(length: number): string {
  if (length < MINUTE) return `${Math.max(0, Math.floor(length / SECOND))}s`;
  if (length < HOUR) return `${Math.floor(length / MINUTE)}m`;
  if (length < DAY) return `${Math.floor(length / HOUR)}h${pad2(Math.floor((length % HOUR) / MINUTE))}m`;
  return `${Math.floor(length / DAY)}d`;
}

export function delay(length: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, length));
}

/** Blocks the whole process. Only for the few milliseconds that synchronous code has to wait. */
export function pause(length: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, length);
}

/** A position in a recording: `4:05`, `1:04:05`. */
export function stopwatch(length: number): string {
  const seconds = Math.max(0, Math.floor(length / SECOND));
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return `${hours > 0 ? `${hours}:${pad2(minutes)}` : minutes}:${pad2(seconds % 60)}`;
}
