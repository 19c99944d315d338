import { editLine } from '../../src/protocols/pairing/formats/edits.ts';
import { FARE, say } from '../protocols/code/support.ts';
import { LoopProject } from '../protocols/loop/support.ts';

export const OBJECTION = `A child's fare is rounded **before** the return discount is applied, so a family of four pays 3 cents more than the printed tariff says.
- \`fare(2, { child: true, isReturn: true })\` gives 297, and the tariff has 296
- the same happens in zones 3 and 5, but not in zone 1, which is why the tests pass

Round once, at the end. File: src/fare.ts:5`;

const CHECKPOINTS = [
  'Read the 2026 tariff and listed its 14 rules. Three of them (night crossings, bicycles, the islanders’ pass) depend on the time of day, so `fare()` has to take the departure and not only the zone.',
  'Zones now come from `src/tariff/zones.ts`. I kept the old numeric codes as aliases, because the ticket machines on the north pier still send them and cannot be updated before March.',
  'Children pay half, and under-fours are free. **21 tests pass**, and I added one for a child who turns four on the day of the crossing, which the old code charged as an adult.',
  'The return discount is 10% of both legs. Still to do: the cap for groups of ten or more, and what a refund gives back when only the outward leg was used.',
];

const SPEC = `# Export the day's crossings as CSV

The harbour office copies the day's sales into a spreadsheet by hand, which takes about forty minutes and went wrong twice last month. They need one file for each day that opens in Excel without an import dialog.

## Behaviour

1. \`ferry export --day 2026-03-09\` writes one row for each ticket, in the order in which they were sold.
2. Amounts are in euros with a decimal comma, since that is what the office's Excel expects, and fields are therefore separated by semicolons.
3. A refunded ticket stays in the file, with a second row that has a negative amount.

| Column | Holds | Example |
| --- | --- | --- |
| sold_at | Local time of the sale, to the minute | 2026-03-09 07:42 |
| route | Both piers, as they are printed on the ticket | North Pier – Skerry |
| amount | What was paid, after every discount | 12,40 |
`;

const CSV = `export function toCsv(tickets: readonly Ticket[], separator = ';'): string {
  // Excel reads a field that starts with = as a formula, so such a field is quoted and gets a leading apostrophe.
  const field = (text: string) => (/^[=+@-]|[";\\n]/.test(text) ? \`"'\${text.replaceAll('"', '""')}"\` : text);
  return tickets.map((ticket) => [ticket.soldAt, ticket.route, ticket.amount].map(field).join(separator)).join('\\r\\n');
}
`;

function addLoops(project) {
  project.write('../spec.md', SPEC).write('../csv.ts', CSV);
  project.script({
    spec: `cp ${project.base}/spec.md "$POPCORN_OUTPUT"`,
    plan: `printf '# Plan\\n\\n## Files\\n\\n- src/csv.ts\\n\\n## Verification\\n\\nRun the tests.\\n' > "$POPCORN_OUTPUT"`,
    build: `cp ${project.base}/csv.ts src/csv.ts`,
  });
  const failing = `printf 'FAIL test/refund.test.ts > a refund of the outward leg alone gives back the return discount too\\n  expected 1240 to be 1116\\n1 failed, 37 passed\\n'; false`;
  const loops = [
    [
      'crossings-as-csv',
      2,
      'true',
      "Export the day's crossings as a CSV file that the harbour office can open in Excel without an import dialog",
    ],
    [
      'partial-refunds',
      2,
      failing,
      'Refund the unused leg of a return ticket, and keep the discount only where both legs were sailed',
    ],
    [
      'timetable-feed',
      0,
      'true',
      'Publish the timetable as a GTFS feed, with the winter crossings that depend on the tide',
    ],
  ];
  for (const [id, approvals, verify, objective] of loops) {
    project.run('loop', 'start', id, '--objective', objective, '--verify', verify, '--run', project.executor);
    for (let done = 0; done < approvals; done += 1) project.run('loop', 'approve', id);
  }
}

function addMail(project) {
  const post = (as, type, subject, body, ...more) =>
    project.ok('comms', 'post', type, subject, '--as', as, '--body', body, ...more);
  project.ok('comms', 'init', 'HARBOUR', 'PAYMENTS');
  post(
    'HARBOUR',
    'STATUS',
    'The timetable importer now reads the winter schedule, except for crossings that depend on the tide',
    CHECKPOINTS[1],
  );
  post(
    'PAYMENTS',
    'GRILL',
    'Is the importer safe to run twice on the same day?',
    '1. What did you run, and what did it print?\n2. What happens to tickets that were sold for a crossing that the second run removes?\n3. What is half done?',
    '--re',
    'The timetable importer',
  );
  post(
    'HARBOUR',
    'EVIDENCE',
    'Ran it twice against a copy of the production database',
    '1. `npm run import -- winter.csv`, twice. The second run printed `0 added, 0 changed, 412 kept`.\n3. Tidal crossings are skipped with a warning; see src/import/tide.ts:40.',
    '--re',
    'Is the importer safe',
  );
  post(
    'PAYMENTS',
    'QUESTION',
    'Should a refund go back to the card, or become credit on the islanders’ pass?',
    `The provider charges 25 cents for each refund to a card, which is more than a tenth of a child's fare. Credit is free, but the terms of carriage promise “the original means of payment”.\n\n- **Card:** no change to the terms, about €900 a year\n- **Credit:** needs new terms, and a way to cash out\n\nI have not started on either.`,
    '--to',
    'lead',
  );
}

function addHolds(project) {
  project.ok('agent', 'reserve', 'services/timetable/src/importers', '--as', 'harbourmaster');
  project.ok(
    'agent',
    'reserve',
    'services/timetable/src/importers/tidal-crossings.ts',
    '--as',
    'tide-tables',
  );
  project.ok('agent', 'reserve', 'services/timetable/test/fixtures/winter-2026/**', '--as', 'tide-tables');
  project.ok(
    'agent',
    'send',
    `I am stopping for today. ${CHECKPOINTS[1]}`,
    '--to',
    'lead',
    '--category',
    'HANDOFF',
    '--as',
    'harbourmaster',
  );
}

function addPairing(project) {
  const addTask = (title, ...more) => project.ok('assign', '--title', title, ...more);
  project.ok('init', 'ferry', '--agents', 'craftsman,expert,scout');
  addTask(
    'Price a crossing by zone, age and time of day, as the 2026 tariff has it',
    '--description',
    CHECKPOINTS[0],
    '--done-when',
    'Every example on pages 3 to 5 of the printed tariff is a passing test, to the cent',
    '--driver',
    'craftsman',
    '--navigator',
    'expert',
    '--advisor',
    'scout',
    '--files',
    'src',
    'test/tariff',
  );
  addTask('Sell the islanders’ pass, which makes the first two crossings of each day free', '--after', 'T1');
  addTask(
    'Print the fare’s parts on the ticket, so that a passenger can check the discount',
    '--after',
    'T1',
  );
  project.session('take-snapshots');
  project.session(
    'ready',
    'expert',
    '1',
    'test_plan',
    'Check each rule alone, then child with return, then night with bicycle. The tariff rounds to the cent only once, and its examples on page 4 will show whether we do.',
  );
  for (const [index, text] of CHECKPOINTS.entries()) {
    project.write(
      'src/fare.ts',
      `${FARE}${`export const half = (cents: number) => Math.round(cents / 2); // ${text.slice(0, 90)}\n`.repeat(index + 1)}`,
    );
    project.append('.popcorn-xp/context-store.log', editLine(Date.now(), 'craftsman', 'src/fare.ts', null));
    say(project, 'log', `craftsman: ${text}`);
  }
  project.session(
    'chat',
    '1',
    'expert',
    'question',
    'Page 5 says that a night crossing is one that *arrives* after 22:00, and the code looks at the departure. Is that on purpose, or should `isNight` take the length of the crossing too?',
  );
  project.session(
    'chat',
    '1',
    'craftsman',
    'answer',
    'Not on purpose. The timetable has no arrival times yet, so I will add the length of each route to `zones.ts` and work it out from there.',
  );
  project.session('cursor-ack', 'scout', '1', '2');
  say(
    project,
    'advice',
    'STEER',
    'STR-1-01',
    'expert',
    'Keep amounts in whole cents from end to end. `0.1 + 0.2` will bite as soon as the group cap comes in.',
  );
  say(
    project,
    'resolve',
    'STR-1-01',
    'INCORPORATED',
    'Everything is in cents now, and `formatEuros` is the only place that divides by a hundred.',
  );
  say(
    project,
    'advice',
    'SMELL',
    'SML-1-01',
    'scout',
    '`fare()` now takes six positional arguments, four of them booleans. The next caller will swap two of them and nothing will fail; an options object would make each call say what it means.',
  );
  say(project, 'advice', 'OBJECTION', 'OBJ-1-01', 'expert', OBJECTION);
  project.session(
    'state',
    'craftsman',
    'driver',
    'driving',
    '1',
    '-',
    'Move the rounding to the end of `fare()`, then add the three examples from page 4 that mix a child with a return',
  );
  project.ok(
    'nudge',
    'craftsman',
    'Answer the objection before you start on the group cap, since the cap depends on where the rounding happens and I would rather not review it twice.',
  );
}

/** A project that uses every protocol, in which the agents write as much as real ones do. */
export function wordyProject() {
  const project = new LoopProject();
  project.write('src/fare.ts', FARE).commit('Add the fare');
  addLoops(project);
  addMail(project);
  addPairing(project);
  addHolds(project);
  return project;
}
