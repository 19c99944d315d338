import { isPresent } from '../../platform/lists.ts';
import { memo } from '../../platform/memo.ts';
import { sameAgent } from '../names.ts';
import { entry, type Entry, type History } from '../report.ts';
import { payloadText, type SessionEvent } from './formats/events.ts';

function lastReviewText(event: SessionEvent): string {
  const text = payloadText(event, 'text');
  switch (event.payload.stage) {
    case 'start':
      return 'reads the whole change, in a fresh conversation';
    case 'objection':
      return `objects: ${text}`;
    case 'approval':
      return `approves the whole change${text && `: ${text}`}`;
    default:
      return event.task === null ? 'the last review is over' : `its objections are now ${event.task}`;
  }
}

/** Events that no other file tells, as a kind and a sentence. */
function describe(event: SessionEvent): readonly [string, string] | null {
  const field = (name: string): string => payloadText(event, name);
  const task = event.task ?? 'the task';
  const by = event.by !== null && !sameAgent(event.by, event.agent) ? ` (by ${event.by})` : '';
  switch (event.name) {
    case 'task_init':
      return ['task', `${task} created${field('title') && `: ${field('title')}`}`];
    case 'task_claim':
      return [
        'claim',
        `${field('role')} of ${task}${by}${event.payload.override_rotation === true ? ', overriding rotation' : ''}`,
      ];
    case 'task_update':
      return ['task', `${task} changed`];
    case 'task_tick':
      return ['task', `${task} is ticked in the plan`];
    case 'task_reopen':
      return ['task', `${task} reopened${[task, ''].includes(field('as')) ? '' : ` as ${field('as')}`}`];
    case 'task_release':
      return ['release', `left ${task}${by}`];
    case 'task_correct':
      return ['task', `${task} corrected: ${field('driver')} drove, ${field('navigator')} navigated`];
    case 'state':
      return ['state', `${field('phase')}${field('next_action') && `: ${field('next_action')}`}${by}`];
    case 'retro_request':
      return ['retro', 'retros requested'];
    case 'retro':
      return ['retro', 'handed in a retro'];
    case 'compaction':
      return ['compaction', field('stage') === 'done' ? 'context compacted' : 'compacting its context'];
    case 'gate_gave_way':
      return ['gate', `stopped with ${field('objections')} still open`];
    case 'goal':
      return ['task', `goal: ${field('goal')}`];
    case 'verification':
      return [
        'verify',
        `${field('command')} ${field('failure') ? `failed: it ${field('failure')}` : 'passed'}`,
      ];
    case 'flag':
      return ['flag', field('text')];
    case 'commit':
      return [
        'commit',
        field('failure')
          ? `${task} could not be committed: ${field('failure')}`
          : `${task} committed as ${field('commit').slice(0, 7)}`,
      ];
    case 'settle':
      return [
        'gate',
        field('as') === 'files'
          ? 'set aside what could not be read'
          : `settled an unclear line as ${field('as')}`,
      ];
    case 'retired':
      return ['compaction', 'retired, for a fresh teammate to go on from its handoff'];
    case 'run':
      return [
        'run',
        field('stage') === 'start' ? 'the run has started' : `the run has ended: ${field('reason')}`,
      ];
    case 'recovery':
      return ['recovery', field('text')];
    case 'last_review':
      return ['review', lastReviewText(event)];
    case 'pause':
      return ['pause', 'paused the team'];
    case 'resume':
      return ['pause', 'let the team go on'];
    case 'agent_remove':
      return ['release', `removed from the team${by}`];
    case 'task_revert':
      return ['task', `${task} taken back${field('note') && `: ${field('note')}`}`];
    case 'shutdown':
      return ['shutdown', 'shutdown requested'];
    case 'session_close':
      return ['close', event.payload.forced === true ? 'session closed by force' : 'session closed'];
    default:
      return null;
  }
}

const entryOf = memo((event: SessionEvent): Entry | null => {
  const [kind, text] = describe(event) ?? [];
  const { at, order, task, agent, by } = event;
  return kind && text
    ? entry({
        at,
        order,
        kind,
        agent: agent ?? by,
        task,
        text,
        isOwn: agent === null || sameAgent(by, agent),
      })
    : null;
});

export const eventHistory = memo((events: readonly SessionEvent[]): History => ({
  source: 'events',
  entries: events.map((event) => entryOf(event)).filter(isPresent),
}));
