const SIMPLE =
  /^[ -~\xa0-\xac\xae-\u024f\u2013-\u2026\u2190-\u2193\u2212\u2500-\u25a1\u25b8\u25c6\u25cb-\u25d0\u2713\u2717]*$/;

/** Only Latin letters and the symbols that popcorn draws: one cell each, in every terminal. */
export function isSimple(text: string): boolean {
  return SIMPLE.test(text);
}
