import { test } from 'vitest';
import { pairProject, Project, TEAM, teamProject } from '../support/project.ts';
import { afterSpeaking } from './heard-from.ts';
import { survivesEveryFailure } from './support.ts';

function after(start, ...commands) {
  return () => {
    const project = start();
    for (const command of commands) project.ok(...command.split(' '));
    return project;
  };
}

const withTask = after(teamProject, 'session task-init 1');
const withAdvice = after(pairProject, 'session advice OBJECTION OBJ-1-01 bo Rounds-down');
const withTornState = () => pairProject().write(`${TEAM}/agent-state/cy.json`, '{"agent":');

test.each([
  ['init ferry --agents ada,bo', () => new Project().initGit()],
  ['init tram --agents dee', pairProject],
  ['assign --title Price --driver ada --navigator bo --files src', teamProject],
  ['nudge ada Look-again', pairProject],
  ['retro request', pairProject],
  ['retro draft', pairProject],
  ['doctor --fix', withTornState],
  ['hooks install claude', pairProject],
  ['hooks install codex', pairProject],
  ['hooks remove claude', after(pairProject, 'hooks install claude')],
  ['session task 2', pairProject],
  ['session task-init 1', teamProject],
  ['session task-start 1 ada Price -- src', withTask],
  ['session task-claim 1 bo navigator', withTask],
  ['session task-release 1 ada', pairProject],
  ['session task-complete 1 ada done', pairProject],
  ['session task-abandon 1 Not-needed', pairProject],
  ['session task-correct 1 bo ada', pairProject],
  ['session task-advisor-scope 1 false', pairProject],
  ['session log Priced', pairProject],
  ['session advice OBJECTION OBJ-1-01 bo Rounds-down', pairProject],
  ['session resolve OBJ-1-01 FIXED Rounds-up', withAdvice],
  ['session state cy advisor reviewing 1', pairProject],
  ['session writeset ada 1 src/zones.ts', pairProject],
  ['session ready bo 1 risk_check None', pairProject],
  ['session review cy', pairProject],
  ['session chat 1 bo note Fine', pairProject],
  ['session cursor-ack bo 1 1', pairProject],
  ['session snapshot ada 1', pairProject],
  ['session handoff ada', pairProject],
  ['session retro-request', pairProject],
  ['session retro ada Went-well', pairProject],
  ['session shutdown', pairProject],
  ['session mode team', pairProject],
  ['session close --force', pairProject],
])('%s', (command, start) => {
  const args = command.split(' ');
  survivesEveryFailure(start(), args, { incidental: afterSpeaking(args) });
});
