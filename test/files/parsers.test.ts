import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { boardAt } from '../../src/board/board.ts';
import { statusJson } from '../../src/board/status.ts';
import { timelineOf } from '../../src/board/timeline.ts';
import { entryText, readOutbox } from '../../src/protocols/mail/outbox.ts';
import { chatHeader, chatOf, chatText } from '../../src/protocols/pairing/formats/chat.ts';
import { editLine, editLogFormat, editsOf } from '../../src/protocols/pairing/formats/edits.ts';
import { eventSchema } from '../../src/protocols/pairing/formats/json.ts';
import { ledgerEntry } from '../../src/protocols/pairing/formats/ledger-text.ts';
import { ledgerOf } from '../../src/protocols/pairing/formats/ledger.ts';
import { logOf } from '../../src/protocols/pairing/formats/log.ts';
import { splicesFor } from '../../src/recording/splices.ts';
import { Recording } from '../../src/recording/recording.ts';
import { decodeWhole, decoderFor, encode } from '../../src/platform/encoding.ts';
import { blocksFormat, blocksOf } from '../../src/files/reading/blocks.ts';
import { escapeText } from '../../src/files/reading/escaping.ts';
import { recordsFormat, recordsOf } from '../../src/files/reading/records.ts';
import { printable, printableJson } from '../../src/platform/sanitize.ts';
import { filesFrom, NOON, PAIR } from '../support/board.ts';
import { asRead, inPieces, seeded, trickyText } from '../support/properties.ts';

const read = (format, ...pieces) =>
  pieces.reduce(
    (doc, text, index) =>
      format.read(doc, { op: index === 0 ? 'write' : 'append', path: 'file', at: NOON, text }),
    null,
  );
const shapeOf = (doc) => ({
  blocks: blocksOf(doc).map(({ level, heading, line, body }) => ({ level, heading, line, body })),
  lines: doc.lines,
  length: doc.length,
});
const cuts = fc.array(fc.nat(), { maxLength: 8 });
const anyText = fc.oneof(
  trickyText,
  fc.uint8Array({ maxLength: 300 }).map((bytes) => decodeWhole(Buffer.from(bytes))),
  fc.json(),
);
const someText = trickyText.filter((text) => text.trim() !== '');

describe('any bytes are survived', () => {
  const names = [
    ...[
      'LOG.md',
      'ADVICE.md',
      'events.jsonl',
      'context-store.log',
      '.runtime-mode',
      '.active-driver.json',
      '.checkpoint-cursor',
      '.review-cursor-bo',
    ],
    ...[
      'agent-state/ada.json',
      'tasks/T1/meta.json',
      'tasks/T1/back-forth.md',
      'navigator-ready-bo-T1.md',
      'handoff-ada.md',
      '.retro-bo.md',
    ],
    ...[
      '/.agents/comms/BO.md',
      '/@thresholds',
      ...['inbox/ada.jsonl', 'agents.jsonl', 'presence/ada.json'].map(
        (name) => `/.popcorn-xp/.console/${name}`,
      ),
    ],
  ];

  test('by the board, whichever files hold them', () => {
    const property = fc.property(
      fc.dictionary(fc.constantFrom(...names), anyText, { minKeys: 1, maxKeys: 6 }),
      (texts) => {
        const board = boardAt(filesFrom({ ...PAIR, ...texts }), NOON);
        expect(JSON.parse(printableJson(statusJson(board))).team).toBe('ferry');
        expect(timelineOf(board.histories).every(({ order }) => Number.isFinite(order))).toBe(true);
      },
    );
    fc.assert(property, seeded(300));
  });

  test('by the reader of recordings', () => {
    const property = fc.property(anyText, (text) => {
      const recording = new Recording('junk');
      recording.add(`{"format":"popcorn-recording","version":1,"started":"2026-01-01T00:00:00Z"}\n${text}`);
      recording.finish();
      expect(recording.filesAt(Infinity).team).toBeNull();
    });
    fc.assert(property, seeded(100));
  });
});

describe('reading in pieces equals reading whole', () => {
  test('for Markdown', () => {
    const property = fc.property(anyText, cuts, (text, at) => {
      expect(shapeOf(read(blocksFormat, ...inPieces(text, at)))).toEqual(shapeOf(read(blocksFormat, text)));
    });
    fc.assert(property, seeded(500));
  });

  test('for Markdown that is rewritten by splices', () => {
    const property = fc.property(
      trickyText,
      trickyText,
      trickyText,
      trickyText,
      trickyText,
      (start, before, after, end, appended) => {
        const [old, text] = [start + before + end, start + after + end + appended];
        const spliced = splicesFor(old, { op: 'write', path: 'file', at: NOON, text }).reduce(
          blocksFormat.read,
          read(blocksFormat, old),
        );
        expect(shapeOf(spliced)).toEqual(shapeOf(read(blocksFormat, text)));
      },
    );
    fc.assert(property, seeded(500));
  });

  test('for JSON lines and the edit log', () => {
    const records = recordsFormat(eventSchema);
    const property = fc.property(anyText, cuts, (text, at) => {
      const [whole, pieces] = [read(records, text), read(records, ...inPieces(text, at))];
      expect([recordsOf(pieces), records.problems(pieces)]).toEqual([
        recordsOf(whole),
        records.problems(whole),
      ]);
      expect(editsOf(read(editLogFormat, ...inPieces(text, at)))).toEqual(editsOf(read(editLogFormat, text)));
    });
    fc.assert(property, seeded(300));
  });

  test('for the bytes of every encoding', () => {
    const property = fc.property(
      trickyText,
      fc.constantFrom('utf-8', 'utf-16le', 'utf-16be'),
      cuts,
      (text, encoding, at) => {
        const bytes = encode(`\ufeff${text}`, encoding);
        expect(inPieces(bytes, at).map(decoderFor(encoding)).join('')).toBe(text);
        expect(decodeWhole(bytes)).toBe(text);
      },
    );
    fc.assert(property, seeded(200));
  });
});

describe('what we write reads back as it was, and forges nothing', () => {
  test('in the ledger', () => {
    const property = fc.property(someText, someText, someText, (objection, note, reason) => {
      const entries = [
        ['OBJ-1-01', 'OBJECTION OBJ-1-01 — open (by bo)', objection],
        ['FYI-1-01', 'FYI FYI-1-01 — open', note],
        ['FYI-1-01', 'FYI-1-01 — NOTED', reason],
      ];
      const text = `# Advice\n${entries.map((entry) => ledgerEntry(...entry)).join('')}`;
      const { items, problems, suspects } = ledgerOf(read(blocksFormat, text));
      expect(items.map((item) => [item.id, item.status, item.text, item.resolution?.text])).toEqual([
        ['OBJ-1-01', 'OPEN', asRead(objection), undefined],
        ['FYI-1-01', 'NOTED', asRead(note), asRead(reason)],
      ]);
      expect([...problems, ...suspects]).toEqual([]);
      // The reference script's gate matches a heading anywhere in a line.
      expect(text.match(/##/g)).toHaveLength(3);
    });
    fc.assert(property, { ...seeded(1000), examples: [[':', '##', '```OBJECTION \n```']] });
  });

  test('in a chat and in the log', () => {
    const property = fc.property(someText, someText, (first, second) => {
      const chat = chatOf(
        read(
          blocksFormat,
          chatHeader('T1'),
          chatText(NOON, 'ada', 'note', first),
          chatText(NOON, 'bo', 'note', second),
        ),
      );
      expect(chat.map(({ from, text }) => [from, text])).toEqual([
        ['ada', asRead(first)],
        ['bo', asRead(second)],
      ]);
      const log = logOf(
        read(blocksFormat, ...[first, second].map((text) => `\n### Checkpoint\n${escapeText(text)}\n`)),
      );
      expect([log.headers, log.entries.map(({ text }) => text)]).toEqual([
        [],
        [asRead(first), asRead(second)],
      ]);
    });
    fc.assert(property, seeded(500));
  });

  test('in an outbox', () => {
    const property = fc.property(
      trickyText,
      fc.array(fc.constantFrom('src/a.ts', 'docs/a b, c.md', 'src/*')),
      (body, files) => {
        const entry = {
          stamp: '2026-03-09 12:00',
          type: 'STATUS',
          subject: 'a ## b',
          re: null,
          to: ['BO'],
          files,
          body,
        };
        const { entries } = readOutbox(read(blocksFormat, entryText(entry), entryText(entry)));
        expect(entries).toMatchObject([
          { ...entry, body: asRead(body) },
          { ...entry, body: asRead(body) },
        ]);
      },
    );
    fc.assert(property, seeded(500));
  });

  test('in the edit log', () => {
    const paths = fc.stringMatching(/^[\w.][\w ./()é渡-]{0,70}[\w)]$/);
    const property = fc.property(
      fc.constantFrom('ada', 'José María', 'lead', 'a-name-that-overruns-its-column'),
      paths,
      fc.constantFrom(null, 'bo'),
      (agent, path, softLock) => {
        expect(editsOf(read(editLogFormat, editLine(NOON, agent, path, softLock)))).toEqual([
          { at: NOON, isEdit: true, agent, path, softLock, line: 1 },
        ]);
      },
    );
    fc.assert(property, seeded(200));
  });
});

test('no text reaches the terminal as a control', () => {
  const property = fc.property(anyText, (text) => {
    expect(printable(text) + printableJson(text)).not.toMatch(/[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]/);
    expect(JSON.parse(printableJson(text))).toBe(text);
  });
  fc.assert(property, seeded(300));
});
