import fs from 'node:fs';
import { expect, test } from 'vitest';
import { newRecording, RECORDINGS_FOLDER } from '../../../src/actions/team/recordings.ts';
import { Project } from '../../support/project.ts';

test('the oldest recordings beyond 1 GB are removed, but none that is being written or was named by hand', () => {
  const project = new Project();
  const name = (day) => `ferry-2026030${day}T080000000Z.jsonl`;
  const add = (file, megabytes, minutesOld) => {
    const path = project.write(`${RECORDINGS_FOLDER}/${file}`, '').path(`${RECORDINGS_FOLDER}/${file}`);
    fs.truncateSync(path, megabytes * 2 ** 20);
    const at = Date.now() / 1000 - minutesOld * 60;
    fs.utimesSync(path, at, at);
  };
  const left = () => {
    newRecording({ root: project.root, team: 'ferry' });
    return fs.readdirSync(project.path(RECORDINGS_FOLDER)).filter((file) => file !== '.gitignore');
  };
  add('kept.jsonl', 500, 90);
  for (const day of [1, 2, 3]) add(name(day), 400, 60 - day);
  expect(left()).toEqual([name(2), name(3), 'kept.jsonl']);
  for (const day of [4, 5, 6]) add(name(day), 400, 0);
  expect(left()).toEqual([name(4), name(5), name(6), 'kept.jsonl']);
});
