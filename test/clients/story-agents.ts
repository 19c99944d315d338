// The scripted model of the story. It keeps nothing between requests and reads no file: whatever an agent
// does, it does because of something that its own conversation holds.

export const PLAN = `# Price ferry trips

- Charge children half
  Files: src/fare.js
- Name the zones
  Files: src/zones.js
- Print a receipt
  Files: src/receipt.js
`;

/** What each task's driver writes, and what its navigator makes of a diff that shows `flaw`. */
const WORK = {
  T1: {
    draft: 'export const fare = (adult) => adult * 2;\n',
    flaw: 'adult * 2',
    objection: 'src/fare.js:1 doubles the fare of a child',
    fix: 'export const fare = (adult) => adult / 2;\n',
    answer: 'FIXED "It is halved now"',
  },
  T2: {
    draft: "export const zones = ['north', 'south'];\n",
    flaw: "'south']",
    objection: 'src/zones.js:1 leaves out the east zone',
    answer: 'REJECTED "No ferry sails east"',
  },
  T3: { draft: 'export const receipt = (fare) => `Paid ${fare}`;\n' },
};

const REST = { say: 'I have nothing more to do for now.' };

function lastMatch(text, pattern) {
  return [...text.matchAll(new RegExp(pattern, 'g'))].at(-1);
}

/** An agent's view of its own conversation. */
function readConversation({ turns, text }) {
  const own = turns.filter(({ isOwn }) => isOwn).map((turn) => turn.text.replaceAll('\\', ''));
  const [, task, driver, navigator] =
    lastMatch(text, /\b(T\d)\b[^\n]*?driver @?(\w+), navigator @?(\w+)/) ?? [];
  return {
    name: /# You are (\w+)/.exec(text)?.[1],
    command: /Its command is (.+)\.$/m.exec(text)?.[1],
    folder: /(?:Primary working directory: |<cwd>)([^\n<]+)/.exec(text)?.[1],
    task,
    driver,
    navigator,
    file: lastMatch(text, /[Ww]rite set: (\S+\.js)/)?.[1],
    heard: (words) => text.includes(words),
    did: (words) => own.some((turn) => turn.includes(words)),
  };
}

/** The first of `[condition, mark, step]` whose condition holds, and whose mark is in nothing that the agent has done. */
function firstDue(me, moves) {
  return moves.find(([isDue, mark]) => isDue && !me.did(mark))?.[2];
}

/** A move that runs a subcommand. `tells` is the part of it that another agent has to hear. */
function session(me, isDue, words, tells) {
  return [isDue, words, { run: `${me.command} ${words}`, tells }];
}

function drive(me) {
  const { name, task, file, folder } = me;
  const { draft, objection, fix, answer } = WORK[task];
  const write = (isDue, text) => [isDue, text.trim(), { write: `${folder}/${file}`, text }];
  const isReady = me.heard(`${task} is clear to start`);
  const isObjected = objection !== undefined && me.heard(objection);
  const isApproved = me.heard(`${task} looks right`);
  const commit = `git add ${file} && git commit -qm ${task}`;
  return firstDue(me, [
    write(isReady, draft),
    session(me, isReady, `log "${name}: drafted ${task}"`, `drafted ${task}`),
    write(isObjected && fix !== undefined, fix ?? ''),
    session(me, isObjected && fix !== undefined, `log "${name}: repaired ${task}"`),
    session(me, isObjected, `resolve OBJ-${task[1]}-01 ${answer}`, answer?.split('"')[1]),
    [isApproved, commit, { run: commit, escalate: true }],
    session(
      me,
      isApproved,
      `task-complete ${task} ${name} done "${objection ? `OBJ-${task[1]}-01 ${answer.split(' ')[0]}` : 'No objections'}"`,
    ),
  ]);
}

function navigate(me) {
  const { name, task } = me;
  const { flaw, objection, answer } = WORK[task];
  const look = (isDue, why) => [isDue, why, { run: `${me.command} diff ${name}`, description: why }];
  const isDrafted = me.heard(`drafted ${task}`);
  const isAnswered = answer !== undefined && me.heard(answer.split('"')[1]);
  const isFlawed = flaw !== undefined && me.heard(flaw);
  const ready = `${task} is clear to start`;
  const approval = `${task} looks right`;
  return firstDue(me, [
    session(me, true, `ready ${name} ${task} risk_check "${ready}"`, ready),
    look(isDrafted, `first look at ${task}`),
    session(me, isFlawed, `advice OBJECTION OBJ-${task[1]}-01 ${name} "${objection}"`, objection),
    look(isAnswered, `second look at ${task}`),
    session(me, isFlawed ? isAnswered : isDrafted, `chat ${task} ${name} note "${approval}"`, approval),
  ]);
}

export function nextStep(request) {
  const me = readConversation(request);
  const retro = session(me, me.heard('Hand in your retro'), `retro ${me.name} "Short turns helped"`);
  const seated = { [me.driver]: drive, [me.navigator]: navigate }[me.name];
  return { agent: me.name, ...(firstDue(me, [retro]) ?? seated?.(me) ?? REST) };
}
