import type { Cast } from './cast.ts';
import * as sources from './sources.ts';

export interface Scene {
  /** Seconds from the start. Those at 0 are played before the console opens. */
  readonly at: number;
  readonly play: (cast: Cast) => Promise<unknown>;
}

const scene = (at: number, play: Scene['play']): Scene => ({ at, play });

/** A submission that meets an objection, is fixed and is approved, and an advisor that goes idle. */
const FIRST_TASK = [
  scene(0, (cast) => cast.plan(sources.PLAN)),
  scene(0, (cast) => cast.assign({ task: 'T1', driver: 'craftsman', navigator: 'expert', advisor: 'scout' })),
  scene(0, (cast) => cast.setChecks('node --test')),
  scene(0, (cast) =>
    cast.state('scout', 'advisor', 'navigating', 'T1', 'Compare the parser with the harbour chart'),
  ),
  scene(0, (cast) =>
    cast.chat('T1', 'scout', 'note', 'The 2019 table uses feet. Every later one is in metres.'),
  ),
  scene(0, (cast) => cast.state('craftsman', 'driver', 'driving', 'T1', 'Read one row into its tides')),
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
  scene(0, (cast) => cast.edit('craftsman', 'src/tides.js', sources.TIDES_DRAFT)),
  scene(2, (cast) => cast.edit('craftsman', 'test/tides.test.js', sources.TIDES_TEST_DRAFT)),
  scene(3, (cast) => cast.submit('craftsman', '`parseRow` reads time and height, with one test.')),
  scene(5, (cast) => cast.look('expert', 'T1')),
  scene(5, (cast) =>
    cast.advise(
      'SMELL',
      'SML-1-01',
      'expert',
      '`parseRow` both splits and converts, so neither can be read alone.',
    ),
  ),
  scene(6, (cast) =>
    cast.advise(
      'OBJECTION',
      'OBJ-1-01',
      'expert',
      'A blank fourth column becomes a tide of 0.0 m at midnight.\nFile: src/tides.js:3-4\nEvidence: 9 March has three tides, and parses to four.',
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
  scene(13, (cast) => cast.edit('craftsman', 'test/tides.test.js', sources.TIDES_TEST)),
  scene(15, (cast) => cast.chat('T1', 'craftsman', 'answer', 'Reproduced. The test is red.')),
  scene(17, (cast) => cast.read('expert', 'T1')),
  scene(19, (cast) => cast.edit('craftsman', 'src/tides.js', sources.TIDES)),
  scene(26, (cast) => cast.nudge('scout', 'Please review the T1 chat before we rotate.')),
  scene(28, (cast) =>
    cast.log('craftsman: blank columns are skipped, and `parseTide` is its own function. 2 tests pass.'),
  ),
  scene(30, (cast) =>
    cast.resolve(
      'craftsman',
      'OBJ-1-01',
      'FIXED',
      'src/tides.js:10 skips a blank column, and 9 March is a test.',
    ),
  ),
  scene(31, (cast) => cast.resolve('craftsman', 'SML-1-01', 'INCORPORATED', '`parseTide` is separate now.')),
  scene(32, (cast) => cast.commit('craftsman', 'Parse the tide table')),
  scene(32, (cast) => cast.submit('craftsman', 'Every day loads, and 9 March has three tides.')),
  scene(33, (cast) => cast.look('expert', 'T1')),
  scene(33, (cast) => cast.read('expert', 'T1')),
  scene(34, (cast) => cast.review('scout')),
  scene(35, (cast) => cast.flag('expert', 'The 2019 table is in feet, and would be read as metres.')),
  scene(36, (cast) => cast.approve('expert', 'T1', 'Read the fix, and tried every day of March.')),
];

/** After the rotation: an objection that is wrong, one that is only called fixed, and a change outside the write set. */
const SECOND_TASK = [
  scene(41, (cast) => cast.assign({ task: 'T2' })),
  scene(42, (cast) => cast.state('expert', 'driver', 'driving', 'T2', 'Interpolate between tides')),
  scene(43, (cast) =>
    cast.ready('craftsman', 'T2', 'test_plan', 'A window around low water, and its exact edges.'),
  ),
  scene(44, (cast) => cast.edit('expert', 'src/crossing.js', sources.CROSSING_DRAFT)),
  scene(46, (cast) =>
    cast.advise(
      'STEER',
      'STR-2-01',
      'scout',
      'src/crossing.js:5 follows a cosine. The harbour chart uses the rule of twelfths.',
    ),
  ),
  scene(48, (cast) => cast.edit('expert', 'src/crossing.js', sources.CROSSING)),
  scene(49, (cast) => cast.edit('expert', 'test/crossing.test.js', sources.CROSSING_TEST)),
  scene(51, (cast) =>
    cast.resolve('expert', 'STR-2-01', 'INCORPORATED', 'It matches the chart to the minute now.'),
  ),
  scene(51, (cast) => cast.submit('expert', '`safeWindows` finds the dry times by the rule of twelfths.')),
  scene(52, (cast) => cast.look('craftsman', 'T2')),
  scene(53, (cast) =>
    cast.advise(
      'OBJECTION',
      'OBJ-2-01',
      'craftsman',
      'At the minute of a tide `whole` is 6, so src/crossing.js:8 reads past the end of `TWELFTHS`, and the height is NaN.',
    ),
  ),
  scene(57, (cast) =>
    cast.resolve(
      'expert',
      'OBJ-2-01',
      'REJECTED',
      'The loop in `safeWindows` stops before `to.minute`. That minute starts the next pair of tides, so `whole` is at most 5.',
    ),
  ),
  scene(58, (cast) =>
    cast.advise(
      'OBJECTION',
      'OBJ-2-02',
      'craftsman',
      'The road is already wet at `until`, and the comment at src/crossing.js:12 does not say so.',
    ),
  ),
  scene(60, (cast) => cast.resolve('expert', 'OBJ-2-02', 'FIXED', 'The comment says so now.')),
  scene(61, (cast) => cast.overwrite('README.md', sources.README_WITH_USAGE)),
  scene(62, (cast) => cast.commit('expert', 'Find safe crossing times')),
  scene(62, (cast) => cast.submit('expert', 'The windows match the chart, and the README shows their use.')),
  scene(63, (cast) => cast.review('scout')),
  scene(64, (cast) => cast.look('craftsman', 'T2')),
  scene(66, (cast) => cast.approve('craftsman', 'T2', 'You are right about the loop. Nothing more from me.')),
];

const CLOSE_OUT = [
  scene(69, (cast) => cast.requestRetros()),
  scene(72, (cast) =>
    cast.retro(
      'craftsman',
      'READY named the blank column, and I still missed it. Next time I will write that test first.',
    ),
  ),
  scene(73, (cast) => cast.retro('expert', 'Navigating T1 made driving T2 quick.')),
  scene(75, (cast) => cast.retro('scout', 'I fell behind on the chat. The nudge helped.')),
  scene(77, (cast) => cast.shutDown()),
  scene(79, (cast) => cast.writeRetro()),
  scene(88, (cast) => cast.close()),
];

/** A session of about a minute and a half. */
export const SCRIPT: readonly Scene[] = [...FIRST_TASK, ...SECOND_TASK, ...CLOSE_OUT];
