import fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { readSession } from '../../src/protocols/pairing/operations/team-write.ts';
import { owesRetro } from '../../src/protocols/pairing/rules/notes.ts';
import { turnOf } from '../../src/protocols/pairing/rules/turn.ts';
import { worktreeOf } from '../../src/protocols/pairing/worktree.ts';

export const CHECK = `
const fs = require('fs');
try { fs.writeFileSync(process.env.HOME + '/by-check', ''); } catch {}
const bad = fs.readdirSync('.').filter((name) => name.endsWith('.txt') && /BUG/.test(fs.readFileSync(name, 'utf8')));
if (bad.length > 0 || !fs.existsSync('installed')) { console.log('Broken: ' + bad); process.exit(1); }`;

/** A pair that does what is due, and meets each of `mishaps` once. They are keyed by team, agent and move. */
export function agents(project, mishaps) {
  return ({ text }) => {
    const { team, agent } = JSON.parse(/popcorn-brief (\{.*?\}) -->/.exec(text)[1]);
    const place = { root: project.root, team };
    const session = readSession(place);
    const turn = turnOf(session);
    const move = agent === 'reviewer' ? 'review' : turn?.agent === agent ? turn.kind : 'rest';
    const mishap = mishaps[`${team} ${agent} ${move}`]?.shift();
    if (mishap) return typeof mishap === 'function' ? mishap(worktreeOf(place)) : mishap;
    const file = `${team}-${turn?.task.id}.txt`;
    const path = join(worktreeOf(place), file);
    const submit = `pair submit 'Add ${file}'`;
    switch (move) {
      case 'ready':
        return { run: 'pair ready "Mind the edges"' };
      case 'drive':
        return fs.existsSync(path) ? { run: submit } : { write: path, text: 'fine\n' };
      case 'fix_checks':
        return { run: `echo fine > ${file} && ${submit}` };
      case 'verdict':
        return { run: 'pair approve "It holds"' };
      default:
        return move === 'rest' && owesRetro(session, agent)
          ? { run: 'pair retro "It went well"' }
          : { say: 'Done.' };
    }
  };
}

export async function choose(pane, dialog, choice) {
  await pane.shows(dialog);
  // A client drops a key in a dialog's first moment.
  await expect
    .poll(
      () => {
        const screen = pane.screen();
        if (dialog.test(screen)) pane.press(choice.test(screen) ? 'Enter' : 'Down');
        return screen;
      },
      { interval: 1200, timeout: 60_000 },
    )
    .not.toMatch(dialog);
}

export async function resultOf(child) {
  const exit = await child.exited;
  return { exit, ...JSON.parse(child.stdout.trim().split('\n').at(-1)) };
}
