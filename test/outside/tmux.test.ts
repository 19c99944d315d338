import { expect, test } from 'vitest';
import { pairProject, POPCORN } from '../support/project.ts';
import { linesSent, withStandIns } from '../support/team.ts';
import { tmuxOf } from '../support/tmux.ts';

test('in the console, a key binds a pane, nudges go there while it is safe, and a key jumps to it', async () => {
  const project = withStandIns(pairProject());
  const tmux = tmuxOf(project);
  const client = tmux.open(['claude']);
  await client.shows('Ready.');
  const lead = tmux.open(['node', POPCORN]);
  const press = (keys, shown) => {
    lead.press(...keys);
    return lead.shows(shown);
  };
  await lead.shows('Driver · ada');
  await press(['P'], "Type ada's nudges into");
  await press(['j', 'Enter'], `will be typed into pane ${client.id}`);
  await press(['n', 'Hello', 'Enter'], 'Delivered to ada');
  expect(linesSent(project)).toEqual(['Nudge from the lead: Hello']);
  await press(['p'], "Went to ada's pane");
  expect(client.ask('window_active')).toBe('1');
  tmux.run('copy-mode', '-t', client.id);
  expect(project.ok('nudge', 'ada', 'Later')).toMatch(/^Queued.*copy mode/);
});

test("tmux shows an agent's text in the status line as text", () => {
  const project = pairProject();
  project.ok('assign', '1', '--title', '#{host} #(touch x)');
  const line = project.ok('status', '--line').trim();
  expect(tmuxOf(project).run('display', '-p', line)).toContain('T1 #{host} #(touch x)');
});
