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

/** Claude Code would ask about each line of this, whatever its rules allow. */
export const AWKWARD_NOTE = 'A trip costs $5, see `fare`.\n# Tested by hand';

/** An agent's view of its own conversation. */
function readConversation({ turns, text, news }) {
  const own = turns.filter(({ isOwn }) => isOwn).map((turn) => turn.text.replaceAll('\\', ''));
  const told = text.replaceAll('\\n', '\n');
  return {
    name: /# You are (\w+)/.exec(text)?.[1],
    folder: /(?:Primary working directory: |<cwd>)([^\n<]+)/.exec(text)?.[1],
    next: [...told.matchAll(/^(?:Next: |## Now\n|RETRO for .*\n> )(.*)/gm)].at(-1)?.[1] ?? '',
    isClaude: text.includes('Primary working directory'),
    news,
    did: (words) => own.some((turn) => turn.includes(words)),
  };
}

const FILES = { T1: 'src/fare.js', T2: 'src/zones.js', T3: 'src/receipt.js' };

/** `tells` is the part of a step that another agent has to hear. */
const pair = (words, tells) => ({ run: `pair ${words}`, tells });

/** The first step that the agent has not taken. */
function firstLeft(me, steps) {
  return steps.find(({ run, text }) => !me.did(run ?? text.trim()));
}

function work(me, task, text, subject) {
  const commit = `git add ${FILES[task]} && git commit -qm '${subject}'`;
  return [
    { write: `${me.folder}/${FILES[task]}`, text },
    { run: commit, escalate: true },
  ];
}

/** Each agent does what its last `Next:` says, and no more. */
function stepFor(me) {
  const { next, news } = me;
  const task = /\bT\d\b/.exec(next)?.[0] ?? `T${/OBJ-(\d)/.exec(next)?.[1]}`;
  const { draft, flaw, objection, fix, answer } = WORK[task] ?? {};
  const note = (words) => (me.isClaude ? `"${words}. ${AWKWARD_NOTE}"` : `"${words}"`);
  const submit = (words) => pair(`submit ${note(words)}`, words);
  if (next.includes('pair retro')) return pair('retro "Short turns helped"');
  if (next.includes('pair ready')) {
    const ready = `${/navigate (T\d)/.exec(next)?.[1] ?? task} is clear to start`;
    return pair(`ready "${ready}"`, ready);
  }
  if (next.startsWith('Do ')) return firstLeft(me, work(me, task, draft, task)) ?? submit(`Drafted ${task}`);
  if (next.startsWith('Answer ')) {
    const answered = pair(`answer OBJ-${task[1]}-01 ${answer}`, answer.split('"')[1]);
    return (fix && firstLeft(me, work(me, task, fix, `${task} repaired`))) || answered;
  }
  if (next.startsWith('When your changes')) return submit('Repaired');
  if (!next.startsWith('Give your verdict')) return REST;
  const isFlawed = flaw !== undefined && news.includes(flaw) && !me.did(objection);
  return isFlawed ? pair(`advise objection "${objection}"`, objection) : pair('approve');
}

export function nextStep(request) {
  const me = readConversation(request);
  return { agent: me.name, ...stepFor(me) };
}
