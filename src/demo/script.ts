import type { Cast } from './cast.ts';

export interface Scene {
  /** Seconds from the start. Those at 0 are played before the console opens. */
  readonly at: number;
  readonly play: (cast: Cast) => Promise<unknown>;
}

const scene = (at: number, play: Scene['play']): Scene => ({ at, play });

/** A session of about a minute and a half: an objection, an idle advisor, a rotation and a close-out. */
export const SCRIPT: readonly Scene[] = [
  scene(0, (cast) =>
    cast.assign({
      title: 'Parse the tide table',
      doneWhen: 'All twelve months load',
      files: ['src/tides.ts', 'test/tides.test.ts'],
      driver: 'craftsman',
      navigator: 'expert',
      advisor: 'scout',
    }),
  ),
  scene(0, (cast) =>
    cast.assign({
      title: 'Find safe crossing times',
      doneWhen: 'Windows match the harbour chart',
      after: ['T1'],
      files: ['src/crossing.ts', 'test/crossing.test.ts'],
    }),
  ),
  scene(0, (cast) =>
    cast.state('scout', 'advisor', 'navigating', 'T1', 'Compare the parser with the harbour chart'),
  ),
  scene(0, (cast) =>
    cast.chat('T1', 'scout', 'note', 'The 2019 table uses feet. Every later one is in metres.'),
  ),
  scene(0, (cast) => cast.state('craftsman', 'driver', 'driving', 'T1', 'Read one row into a Tide')),
  scene(0, (cast) =>
    cast.chat('T1', 'craftsman', 'plan', 'One pass over the rows, heights kept in whole millimetres.'),
  ),
  scene(0, (cast) =>
    cast.ready(
      'expert',
      'T1',
      'risk_check',
      'Some days have three tides, not four, and the last column is then blank.',
    ),
  ),
  scene(0, (cast) => cast.edit('craftsman', 'src/tides.ts')),
  scene(2, (cast) => cast.edit('craftsman', 'test/tides.test.ts')),
  scene(3, (cast) => cast.log('craftsman: src/tides.ts:14 parseRow reads time and height. 6 tests pass.')),
  scene(4, (cast) =>
    cast.advise(
      'SMELL',
      'SML-1-01',
      'expert',
      'parseRow both splits and converts, so neither can be tested alone.',
    ),
  ),
  scene(6, (cast) =>
    cast.advise(
      'OBJECTION',
      'OBJ-1-01',
      'expert',
      'A blank fourth column becomes a tide of 0.0 m at midnight.\nFile: src/tides.ts:22\nEvidence: 9 March has three tides, and parses to four.',
    ),
  ),
  scene(7, (cast) =>
    cast.chat(
      'T1',
      'expert',
      'objection',
      'OBJ-1-01: try 9 March. A false low tide would send people onto the causeway.',
    ),
  ),
  scene(11, (cast) => cast.state('craftsman', 'driver', 'driving', 'T1', 'Skip blank columns (OBJ-1-01)')),
  scene(13, (cast) => cast.edit('craftsman', 'test/tides.test.ts')),
  scene(15, (cast) => cast.chat('T1', 'craftsman', 'answer', 'Reproduced. The test is red.')),
  scene(17, (cast) => cast.read('expert', 'T1')),
  scene(19, (cast) => cast.edit('craftsman', 'src/tides.ts')),
  scene(26, (cast) => cast.nudge('scout', 'Please review the T1 chat before we rotate.')),
  scene(28, (cast) =>
    cast.log('craftsman: blank columns are skipped, and splitRow is its own function. 9 tests pass.'),
  ),
  scene(30, (cast) =>
    cast.resolve(
      'craftsman',
      'OBJ-1-01',
      'FIXED',
      'src/tides.ts:22 skips a blank column; 9 March is a test.',
    ),
  ),
  scene(31, (cast) => cast.resolve('craftsman', 'SML-1-01', 'INCORPORATED', 'splitRow is separate now.')),
  scene(33, (cast) => cast.read('expert', 'T1')),
  scene(34, (cast) => cast.review('scout')),
  scene(36, (cast) =>
    cast.complete('T1', 'craftsman', 'Twelve months load. OBJ-1-01: FIXED (blank columns skipped).'),
  ),
  scene(41, (cast) => cast.assign({ task: 'T2' })),
  scene(42, (cast) => cast.state('expert', 'driver', 'driving', 'T2', 'Interpolate between tides')),
  scene(44, (cast) =>
    cast.ready(
      'craftsman',
      'T2',
      'test_plan',
      'A window across midnight, a neap day with no closure, and the clock change.',
    ),
  ),
  scene(46, (cast) => cast.edit('expert', 'src/crossing.ts')),
  scene(48, (cast) =>
    cast.advise(
      'STEER',
      'STR-2-01',
      'scout',
      'The harbour chart uses the rule of twelfths, not a sine curve.',
    ),
  ),
  scene(50, (cast) => cast.edit('expert', 'test/crossing.test.ts')),
  scene(52, (cast) => cast.log('expert: src/crossing.ts:9 safeWindows uses twelfths. 15 tests pass.')),
  scene(53, (cast) =>
    cast.resolve('expert', 'STR-2-01', 'INCORPORATED', 'Matches the chart to the minute now.'),
  ),
  scene(55, (cast) =>
    cast.chat('T2', 'craftsman', 'review', 'Checked the clock change by hand. Nothing more from me.'),
  ),
  scene(56, (cast) => cast.review('scout')),
  scene(58, (cast) => cast.complete('T2', 'expert', 'Windows match the chart for all of March.')),
  scene(62, (cast) => cast.requestRetros()),
  scene(65, (cast) =>
    cast.retro(
      'craftsman',
      'READY named the blank column, and I still missed it. Next time I will write that test first.',
    ),
  ),
  scene(67, (cast) => cast.retro('expert', 'Navigating T1 made driving T2 quick.')),
  scene(70, (cast) => cast.retro('scout', 'I fell behind on the chat. The nudge helped.')),
  scene(72, (cast) => cast.shutDown()),
  scene(75, (cast) => cast.draftRetro()),
  scene(85, (cast) => cast.close()),
];
