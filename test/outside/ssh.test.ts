import { execFileSync, spawn } from 'node:child_process';
import { createServer } from 'node:net';
import { userInfo } from 'node:os';
import { expect, test } from 'vitest';
import { findProgram, pairProject, POPCORN, running } from '../support/project.ts';
import { Terminal } from '../support/terminal.ts';

function freePort() {
  return new Promise((resolve) => {
    const server = createServer().listen(0, '127.0.0.1', () => {
      const { port } = server.address();
      server.close(() => resolve(port));
    });
  });
}

/** Starts an sshd of the test's own on loopback, and gives the command that logs in to it. */
async function startSshd({ base, env }) {
  for (const key of ['host', 'user']) {
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', `${base}/${key}`]);
  }
  const port = await freePort();
  const settings = [
    `ListenAddress=127.0.0.1:${port}`,
    `HostKey=${base}/host`,
    `AuthorizedKeysFile=${base}/user.pub`,
    `SetEnv=HOME=${env.HOME}`,
    'PidFile=none',
    'StrictModes=no',
    'PermitUserRC=no',
    'PasswordAuthentication=no',
  ];
  const sshd = running(
    spawn(findProgram('sshd') ?? '/usr/sbin/sshd', [
      '-D',
      '-e',
      '-f',
      '/dev/null',
      ...settings.flatMap((setting) => ['-o', setting]),
    ]),
  );
  await expect.poll(() => sshd.stderr).toContain('Server listening');
  const options = [
    'IdentitiesOnly=yes',
    'IdentityAgent=none',
    'StrictHostKeyChecking=no',
    `UserKnownHostsFile=${base}/known`,
    'LogLevel=ERROR',
  ];
  return `${findProgram('ssh')} -F /dev/null -i ${base}/user -p ${port} ${options.map((option) => `-o ${option}`).join(' ')} ${userInfo().username}@127.0.0.1`;
}

test('a headless session is watched through ssh, with every key working, until the link drops', async () => {
  const project = pairProject();
  const ssh = await startSshd(project);
  const remote = `${process.execPath} ${POPCORN} record -o - --dir ${project.root}`;
  const pipeline = `sh -c 'echo $$ > ../ssh.pid; exec ${ssh} ${remote}' | node ${POPCORN} replay -`;
  const lead = await new Terminal(project, ['-c', pipeline], { program: ['/bin/sh'] }).shows(
    'remote',
    'Driver · ada',
  );
  expect(lead.screen).not.toContain('ssh -n');

  project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Seen from afar');
  await lead.shows('Seen from afar');
  // ssh reads the same keyboard, and would take about half of these.
  for (let round = 0; round < 10; round += 1) {
    await lead.type('2').shows('Tasks · 1');
    await lead.type('1').shows('Driver · ada');
  }

  const pid = Number(project.read('../ssh.pid'));
  expect(pid).toBeGreaterThan(1);
  process.kill(pid, 'SIGSTOP');
  await lead.shows('link silent');
  process.kill(pid, 'SIGKILL');
  await lead.shows('link lost', 'Seen from afar');
  await lead.type('q').exited;
  expect(lead.isRestored).toBe(true);
});
