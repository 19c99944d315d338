import fc from 'fast-check';

/** Seeded, so a failure repeats. `POPCORN_RUNS=100 POPCORN_SEED=7 npm test` runs them at length, on other inputs. */
export function seeded(runs) {
  return {
    seed: Number(process.env.POPCORN_SEED ?? 20261225),
    numRuns: runs * Number(process.env.POPCORN_RUNS ?? 1),
  };
}

const FRAGMENTS = [
  ...[
    '\n',
    '\n',
    '\n\n',
    '\r\n',
    '\r',
    ' ',
    '  ',
    '\t',
    '\\',
    '#',
    '## ',
    '### ',
    '**',
    '```',
    '```ts',
    '~~~',
    '---',
    '> ',
    '- ',
    '|',
    ': ',
    ' — ',
  ],
  ...[
    'OBJECTION ',
    'OBJ-1-01',
    'OBJ-9-01',
    'SMELL SML-1-01',
    'FIXED',
    'RESOLVED',
    'open',
    ' (by bo)',
    'Status: resolved',
    'Resolution: FIXED',
  ],
  ...[
    '### OBJ-1-01 — FIXED',
    '### OBJECTION OBJ-9-01 — open',
    '**OBJ-1-01 — FIXED**',
    '## Task T9 — Driver @bo, Navigator @ada',
    '### Checkpoint',
  ],
  ...[
    '### 2026-01-01T00:00:00Z | from=lead | kind=steer',
    '## [2026-01-01 10:00] CLAIM: src',
    'Re: x',
    'To: BO',
    'Files: src',
  ],
  ...[
    '10:00:00  EDIT       popcorn-xp:ada               src/a.ts (marked dirty)',
    '{"event":"chat","recorded_at":"2026-01-01T00:00:00Z"}',
  ],
  ...[
    'word',
    'é',
    'e\u0301',
    '渡',
    '🚢',
    '\x1b[31m',
    '\x1b]0;title\x07',
    '\x9b',
    '\u2028',
    '\ufeff',
    '\u202e',
  ],
];

/** Text made of the pieces that the formats give a meaning to. */
export const trickyText = fc
  .array(
    fc.oneof(
      { weight: 9, arbitrary: fc.constantFrom(...FRAGMENTS) },
      fc.string({ unit: 'grapheme', maxLength: 4 }),
    ),
    { maxLength: 24, size: 'max' },
  )
  .map((parts) => parts.join(''));

/** Cuts a string or a buffer into pieces at the given places. */
export function inPieces(whole, cuts) {
  const places = [0, ...cuts.map((cut) => cut % (whole.length + 1)).sort((a, b) => a - b), whole.length];
  return places.slice(1).map((end, index) => whole.slice(places[index], end));
}

/** What a reader keeps of a text: line ends are one kind, and blank space at the edges is gone. */
export function asRead(text) {
  return text
    .split(/\r\n|\r|\n/)
    .map((line) => line.trimEnd())
    .join('\n')
    .replace(/^\n+|\n+$/g, '');
}
