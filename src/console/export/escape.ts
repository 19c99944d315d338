import { printableLine } from '../../platform/sanitize.ts';

/** For text whose control characters have been dealt with already. */
export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

export function lineHtml(text: string): string {
  return escapeHtml(printableLine(text));
}
