import { describe, expect, test } from 'vitest';
import { statusFrom } from '../../support/board.ts';

function read(text) {
  const { advice, warnings, attention } = statusFrom({ 'ADVICE.md': text });
  return {
    advice,
    statuses: advice.map(({ id, status }) => `${id} ${status}`),
    warnedLines: warnings.map(({ line }) => line),
    unreadable: attention.filter(({ kind }) => kind === 'unreadable').length,
  };
}

const OPEN = '### OBJECTION OBJ-1-01 — open (by bo)\nZone 0 is free\n\n';

describe('headings as agents type them', () => {
  test.each([
    '### OBJECTION OBJ-1-01 - open (by bo)',
    '## objection obj-1-01 -- Open (by bo)',
    '#### **OBJECTION** `OBJ-1-01` – open (by bo)',
    '###OBJECTION: OBJ-1-01 (open) from @bo',
    '  ### 🚨 [OBJECTION] OBJ‑1‑01 — OPEN — by @bo',
    '### OBJ-1-01 — open (by popcorn-xp:bo)',
    '### OBJECTION OBJ-1-01 — Fixed fares round up (by bo)',
    '**OBJECTION OBJ-1-01 — open** (by bo)',
    '### SMELL OBJ-1-01 — open (by bo)',
    '### [T1] OBJECTION OBJ-1-01 — open (by bo)',
    '### Task 1: OBJECTION OBJ-1-01 — open (by bo)',
    '### 2026-12-25 BLOCKING OBJ-1-01 — open (by bo)',
  ])('%s raises an objection', (heading) => {
    expect(read(`### FYI FYI-1-01 — open\nFirst\n\n${heading}\nZone 0 is free\n`).advice[1]).toMatchObject({
      id: 'OBJ-1-01',
      type: 'OBJECTION',
      blocking: true,
      author: 'bo',
    });
  });

  test.each([
    ['### obj-1-01 -- fixed', 'FIXED'],
    ['### OBJ-1-01 — OUTCOME REJECTED', 'REJECTED'],
    ['## OBJ-1-01: **Fixed**', 'FIXED'],
    ['### RESOLVE OBJ-1-01 FIXED: see line 4', 'FIXED'],
    ['### OBJECTION OBJ-1-01 — ✅ resolved (fixed)', 'FIXED'],
    ['### OBJ-1-01 — RESOLVED', 'RESOLVED'],
  ])('%s resolves it', (heading, status) => {
    expect(read(`${OPEN}${heading}\nDone\n`)).toMatchObject({
      statuses: [`OBJ-1-01 ${status}`],
      warnedLines: [],
    });
  });

  test.each(['### O1 — OBJECTION — open', '### O1 (objection) — open', '## Objections\n### O1 — open'])(
    '%j takes its type from around the ID',
    (text) => expect(read(`${text}\nZone 0\n`).advice).toMatchObject([{ id: 'O1', blocking: true }]),
  );

  test('a heading that is only about an objection changes nothing', () => {
    const about = '### Notes on OBJECTION OBJ-1-01 — FIXED\n';
    expect(read(OPEN + about)).toMatchObject({ statuses: ['OBJ-1-01 OPEN'], unreadable: 0 });
    expect(read(`${OPEN}### OBJ-1-01 — FIXED\n### OBJ-1-01 — verified\n`).statuses).toEqual([
      'OBJ-1-01 FIXED',
    ]);
  });

  test.each(['FIXED', 'Fixed by @ada', 'FIXED: in cents now'])(
    'a heading edited in place to say %s is resolved',
    (words) => {
      expect(read(`### OBJECTION OBJ-1-01 — ${words}\n`)).toMatchObject({
        statuses: ['OBJ-1-01 FIXED'],
        warnedLines: [],
      });
    },
  );

  test('informal IDs count, and IDs compare whole', () => {
    const text = `${OPEN}### OBJECTION OBJ-T1-01 — open (by bo (nav))\n### OBJECTION O1 — open\n### OBJ-1-01 — FIXED\n### O1 — NOTED\n`;
    expect(read(text).statuses).toEqual(['OBJ-1-01 FIXED', 'OBJ-T1-01 OPEN', 'O1 NOTED']);
    expect(read(text).advice[1].author).toBe('bo (nav)');
  });
});

describe('when in doubt an objection stays open, with a warning', () => {
  test.each([
    ['an unknown outcome', `${OPEN}### OBJ-1-01 — DONE\n`, 4],
    ['a negated outcome', `${OPEN}### OBJ-1-01 — NOT FIXED\n`, 4],
    ['a doubted outcome', `${OPEN}### OBJ-1-01 — FIXED?\n`, 4],
    ['no outcome', `${OPEN}### OBJ-1-01\n`, 4],
    ['a resolution in a code fence', `${OPEN}\`\`\`\n### OBJ-1-01 — FIXED\n\`\`\`\n`, 5],
    ['a resolution with no heading', `${OPEN}OBJ-1-01: FIXED — done\n`, 4],
    ['a resolution that comes first', `### OBJ-1-01 — FIXED\n\n${OPEN}`, 1],
    [
      'being raised anew',
      `${OPEN}### OBJ-1-01 — FIXED\n### OBJECTION OBJ-1-01 — open\nStill free on Sundays\n`,
      5,
    ],
    [
      'a title that starts with an outcome',
      '### OBJECTION OBJ-1-01 — Rejected by the server when empty\n',
      1,
    ],
    ['such a title in capitals', 'OBJ-1-01: REJECTED orders are still charged\n', 1],
    ...['OPEN again', 'still open', 'NOT FIXED'].map((words) => [
      `"${words}"`,
      `${OPEN}### OBJ-1-01 — FIXED\n### OBJ-1-01 — ${words}\n`,
      5,
    ]),
    ['an unknown status', '### OBJECTION OBJ-1-01 — from @bo\n- Status: maybe\n', 1],
    ['being filed as resolved with no outcome', '## Resolved\n### OBJECTION OBJ-1-01 — from @bo\n', 2],
  ])('after %s', (_, text, line) => {
    expect(read(text)).toMatchObject({ statuses: ['OBJ-1-01 OPEN'], warnedLines: [line] });
  });

  test('an unclosed fence hides nothing, even when later text has fences of its own', () => {
    const text = `### FYI FYI-1-01 — open\n\`\`\`ts\n\n${OPEN}### OBJ-1-01 — FIXED\n\`\`\`\nnpm test\n\`\`\`\n`;
    expect(read(text)).toMatchObject({ statuses: ['FYI-1-01 OPEN', 'OBJ-1-01 FIXED'], warnedLines: [] });
  });

  test.each([
    '### OBJECTION — the fare is wrong',
    'OBJECTION OBJ-2-01: typed under another entry',
    'text### OBJECTION OBJ-2-01 — open',
    '| OBJ-2-01 | open |',
    '### A serious OBJECTION',
    '\\n### OBJECTION OBJ-2-01 — open\\nit throws',
    '\\nbo: OBJECTION it throws',
    '### SMELL SML-1-01 — open\\nlong\\n\\n### OBJECTION OBJ-2-01 — open\\nit throws',
    'bo: OBJECTION OBJ-2-01 it throws',
    'bo OBJECTION OBJ-2-01 it throws',
    '@bo (navigator): Objection: it throws',
    '[12:03] OBJECTION OBJ-2-01: it throws',
    '[12:03] [bo] OBJECTION it throws',
    '2026-12-25T12:03:00Z bo: OBJ-2-01 it throws',
    '- 12:03 — bo → ada: OBJECTION — it throws',
    '- Type: OBJECTION',
    '* **Severity:** objection',
    '{"id": 3, "type": "OBJECTION"}',
    'OBJECTION\u00a0the total is wrong',
    '### Objection: zone 0 is free',
  ])('%s needs the lead', (line) => {
    expect(read(`### FYI FYI-1-01 — open\nFirst\n${line}\n`)).toMatchObject({
      unreadable: 1,
      warnedLines: [3],
    });
  });
});

test.each([
  'bo OBJECTION: wrong',
  'bo - OBJECTION - wrong',
  'bo raises OBJECTION: wrong',
  '2026-03-09T10:00:00Z @bo OBJECTION: wrong',
  'expert (navigator) 14:03 — OBJECTION: wrong',
  'Mon Mar  9 10:00:00 UTC 2026 OBJECTION wrong rounding',
])('%s needs the lead', (line) => {
  expect(read(`### FYI FYI-1-01 — open\nFirst\n${line}\n`).unreadable).toBe(1);
});

describe('prose about objections blocks nothing', () => {
  test.each([
    'I have no objection to this.',
    'This is not an OBJECTION, only a thought.',
    'OBJECTION is the only type that blocks.',
    'OBJECTIONs raised: 0',
    'Note: objection handling could be simpler.',
    'Objection: none',
    'Objections: see above',
    'An objection would be too strong here.',
    'The object-3 cache is stale.',
    'We use objection.js for models.',
    'OBJ-7-01 was raised in the last session.',
    'Addressed OBJECTION: rounding',
    'Not worth an OBJECTION: just rename it.',
    'Downgraded from OBJECTION: it is only style',
    'obj-1 leaks',
    '### Why no OBJECTION was raised',
    '## Objection handling',
    '- **OBJECTION** — must be answered\n- **SMELL** — looks off\n- **STEER** — another way',
    '### OBJECTION OBJ-1-01 — from @bo\n- Type: OBJECTION\n- Status: FIXED',
    `${OPEN}### OBJ-1-01 — FIXED\nIn cents now.\nbo: OBJECTION OBJ-1-01 was right.`,
  ])('%j', (text) => {
    expect(read(`### FYI FYI-1-01 — open\nFirst\n${text}\n`)).toMatchObject({
      unreadable: 0,
      warnedLines: [],
    });
  });

  test('an ID that was answered, raised again on a bare line, needs the lead', () => {
    const text = `${OPEN}### OBJ-1-01 — FIXED\nIn cents now.\nbo: OBJECTION OBJ-1-01 it still throws\n`;
    expect(read(text).unreadable).toBe(1);
  });
});

test('a no-break space drops no entry', () => {
  const text = `${OPEN}### OBJECTION OBJ-1-02 — open (by bo)\nToo\n### OBJ-1-01 — FIXED\nDone\n`;
  expect(read(text.replaceAll(' ', '\u00a0')).advice).toMatchObject([
    { id: 'OBJ-1-01', status: 'FIXED', author: 'bo' },
    { id: 'OBJ-1-02', status: 'OPEN', author: 'bo' },
  ]);
});

describe('older layouts', () => {
  const ROUNDS =
    '## Open\n\nSTR-1-1: Use cents\nFile: a.ts\n\n---\nOBJECTION OBJ-1-1: Midnight\nOBJ-2-1: Halves (UPDATED)\n---\nSTR-1-1 (AGAIN): really\n\n## Resolved\nOBJ-1-1: RESOLVED — instants\n';

  test('rounds have entries and resolutions as single lines', () => {
    expect(read(ROUNDS)).toMatchObject({
      statuses: ['STR-1-1 OPEN', 'OBJ-1-1 RESOLVED', 'OBJ-2-1 OPEN'],
      warnedLines: [],
    });
  });

  test('adding a heading to such a ledger hides none of them', () => {
    expect(read(`${ROUNDS}\n### STR-1-1 — NOTED\nFine\n`).statuses).toEqual([
      'STR-1-1 NOTED',
      'OBJ-1-1 RESOLVED',
      'OBJ-2-1 OPEN',
    ]);
  });

  test("an unreadable entry's bullets are not the objection's above it", () => {
    const text = '### OBJECTION OBJ-1-01 — from @bo\n- Status: OPEN\n\n### SMELL — naming\n- Status: NOTED\n';
    expect(read(text).statuses).toEqual(['OBJ-1-01 OPEN']);
  });

  test('sections have bullets that are edited in place', () => {
    const entry = (id, fields) => `### OBJECTION ${id} — from @bo to @ada\n${fields}\n\n`;
    const text =
      entry('OBJ-1-01', '- Status: open\n- Resolution: FIXED soon') +
      entry('OBJ-1-02', '- **Status:** resolved\n- Resolution: REJECTED, by design');
    expect(read(text).advice).toMatchObject([
      { status: 'OPEN', author: 'bo' },
      { status: 'REJECTED', resolution: 'by design' },
    ]);
  });
});

describe("an objection under a smell's ID", () => {
  const SMELL = '### SMELL SML-1-01 — open (by bo)\nRounding looks odd\n\n';
  const RAISED = '### OBJECTION SML-1-01 — open (by bo)\nIt loses money\n\n';

  test.each([
    SMELL + RAISED,
    `${SMELL}### SML-1-01 — NOTED\nSeen\n\n${RAISED}`,
    `${SMELL}### SML-1-01 — NOTED\nSeen\n\n${SMELL.replace('SMELL', 'OBJECTION')}`,
    `${SMELL}\`\`\`\n${RAISED}\`\`\`\n`,
    `${SMELL}### Now an OBJECTION SML-1-01 — open\n`,
    `${SMELL}### SML-1-01 — OBJECTION\nIt loses money\n`,
    `${SMELL}OBJECTION SML-1-01: it loses money\n`,
    RAISED + SMELL,
  ])('blocks in %j', (text) => {
    const { advice, unreadable } = read(text);
    expect(advice.filter(({ blocking }) => blocking).length + unreadable).toBe(1);
  });

  test('is answered like any other', () => {
    expect(read(`${SMELL}${RAISED}### SML-1-01 — FIXED\nIn cents\n`).advice).toMatchObject([
      { type: 'OBJECTION', status: 'FIXED', blocking: false },
    ]);
  });
});
