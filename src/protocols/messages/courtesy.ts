const QUIET_KINDS = /^(ack|acknowledge?ment|fyi|thanks|idle)$/i;
const COURTESY =
  /\b(ok(ay)?|ack(nowledged)?|thanks?( you)?|thx|got it|noted|understood|will do|on it|sounds good|great|perfect|you'?re welcome|no problem|standing by|waiting)\b|@\S+/gi;

/** Whether a message only says that another was read, or asks for nothing. */
export function isAcknowledgement(kind: string, text: string): boolean {
  if (QUIET_KINDS.test(kind) || /^\W*FYI\b/i.test(text)) return true;
  return text.length < 200 && !/[\p{L}\p{N}?]/u.test(text.replace(COURTESY, ''));
}
