import { resolve } from 'node:path';
import { newTaskId } from '../../actions/assignment.ts';
import { acknowledge } from '../../protocols/messages/operations.ts';
import { LEAD } from '../../protocols/names.ts';
import { Refusal } from '../../platform/errors.ts';
import { confined } from '../../files/confine.ts';
import { isoSeconds } from '../../platform/time.ts';
import type { App } from '../app.ts';
import { openRaise, openResolve } from '../forms/advice.ts';
import { copyBrief, goToPane, openBind, openNudge } from '../forms/agents.ts';
import { openAssign } from '../forms/assign.ts';
import { openCloseCheck } from '../forms/close-check.ts';
import { openPost } from '../forms/mail.ts';
import { openRetros } from '../forms/retros.ts';
import { confirmReleaseHold, openAbandon, openRelease } from '../forms/seats.ts';
import type { Subject } from '../pane.ts';
import { remedySubject } from '../panes/needs.ts';
import { inGroup } from './command.ts';

const inView =
  (...views: string[]) =>
  (app: App): boolean =>
    views.includes(app.view.id);

/** A task is the subject only where the lead has picked it out: an open one in Tasks, or one that a need names. */
function taskToAssign(app: App, { task, need }: Subject): string | undefined {
  const status = app.session.task(task ?? null)?.status;
  return need || (app.view.id === 'tasks' && (status === 'open' || status === 'in_progress'))
    ? task
    : undefined;
}

function firstRemedy(app: App): void {
  const [need] = app.board.needs;
  if (!need) throw new Refusal('Nothing needs you.');
  app.perform(app.keymap.byId(need.remedy.action), remedySubject(need, app.board));
}

function toggleRecording({ source: { live } }: App): string {
  const path = live?.recordingTo ?? resolve(`popcorn-${isoSeconds(Date.now()).replace(/[-:]/g, '')}.jsonl`);
  const wasRecording = Boolean(live?.recordingTo);
  if (wasRecording) live?.stopRecording();
  else live?.startRecording(path);
  return `${wasRecording ? 'Saved' : 'Recording to'} ${path}`;
}

function selected<Value>(value: Value | undefined, what: string): Value {
  if (value === undefined) throw new Refusal(`Select ${what} first.`);
  return value;
}

export const LEADING = [
  ...inGroup('Leading', { writes: true, needs: 'team' }, [
    {
      id: 'assign',
      keys: ['a'],
      does: 'Assign the suggested task and pair',
      hint: ['assign', inView('pair', 'tasks')],
      run: (app, subject) => openAssign(app, taskToAssign(app, subject)),
    },
    {
      id: 'new-task',
      keys: ['A'],
      does: 'Create a task',
      hint: ['new', inView('tasks')],
      run: (app) => openAssign(app, newTaskId(app.session)),
    },
    {
      id: 'nudge',
      keys: ['n'],
      does: 'Nudge the selected agent, by default the driver',
      needs: 'project',
      hint: ['nudge', (app) => app.board.agents.length > 0 && !inView('tasks', 'loops')(app)],
      run: (app, subject) => openNudge(app, subject),
    },
    {
      id: 'resolve',
      keys: ['x'],
      does: 'Resolve the selected advice',
      hint: ['resolve', inView('pair')],
      run: openResolve,
    },
    {
      id: 'retros',
      keys: ['r'],
      does: 'Retros: request, read, draft RETRO.md',
      writes: false,
      hint: ['retros', inView('pair')],
      run: openRetros,
    },
    {
      id: 'close-check',
      keys: ['c'],
      does: 'Close-check, and close the team',
      writes: false,
      hint: ['close-check', inView('pair')],
      run: openCloseCheck,
    },
    {
      id: 'raise',
      keys: ['o'],
      does: 'Raise advice, with the next free ID',
      hint: ['advise', inView('pair')],
      run: openRaise,
    },
    {
      id: 'release',
      keys: ['u'],
      does: 'Release a seat',
      hint: ['release', inView('tasks')],
      run: openRelease,
    },
    {
      id: 'abandon',
      keys: ['D'],
      does: 'Abandon the selected task',
      hint: ['abandon', inView('tasks')],
      run: openAbandon,
    },
    {
      id: 'remedy',
      keys: ['!'],
      does: 'Act on the first thing that needs you',
      needs: 'project',
      run: firstRemedy,
    },
  ]),
  ...inGroup('Reaching agents', { writes: true, needs: 'project' }, [
    { id: 'pane', keys: ['p'], does: "Go to the agent's tmux pane", writes: false, run: goToPane },
    { id: 'bind', keys: ['P'], does: 'Bind the agent to a tmux pane, for its nudges', run: openBind },
    {
      id: 'brief',
      keys: ['y'],
      does: "Copy the agent's brief",
      writes: false,
      hint: ['copy brief', (_, { agent }) => agent !== undefined],
      run: copyBrief,
    },
    {
      id: 'post',
      keys: ['M'],
      does: 'Post to the mailbox under your own handle',
      hint: ['post', inView('mail')],
      run: (app) => openPost(app),
    },
    {
      id: 'reply',
      keys: ['m'],
      does: 'Reply to the selected mailbox entry',
      hint: ['reply', (_, { post }) => post !== undefined],
      run: (app, { post }) => openPost(app, selected(post, 'an entry in Mail')),
    },
    {
      id: 'ack',
      keys: ['K'],
      does: 'Acknowledge a message sent to you',
      run: (app, { message }) =>
        acknowledge(
          { root: app.root, team: app.board.files.team },
          LEAD,
          selected(message, 'a message'),
        ).then(() => 'Acknowledged.'),
    },
    {
      id: 'release-hold',
      keys: ['u'],
      does: 'Release the selected hold',
      view: 'holds',
      hint: ['release'],
      run: (app, { hold }) => confirmReleaseHold(app, selected(hold, 'a hold')),
    },
    {
      id: 'edit',
      keys: ['e'],
      does: 'Open the file of the selected warning in $EDITOR',
      hint: ['edit', (_, { file }) => file !== undefined],
      run: (app, { file }) => app.host.edit(confined(app.root, selected(file, 'a warning'))),
    },
    { id: 'record', keys: ['R'], does: 'Start or stop recording', run: toggleRecording },
  ]),
];
