import { execFileSync, spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFailed, onTestFinished } from 'vitest';
import { attempt } from '../../src/platform/errors.ts';

const TIMEOUT = { timeout: 60_000, interval: 200 };

export class Pane {
  constructor(tmux, id) {
    this.tmux = tmux;
    this.id = id;
  }

  /** One of tmux's format variables, such as pane_pid or pane_dead. */
  ask(variable) {
    return this.tmux.run('display-message', '-p', '-t', this.id, `#{${variable}}`);
  }

  screen() {
    return this.tmux.run('capture-pane', '-p', '-t', this.id);
  }

  shows(wanted) {
    return expect.poll(() => this.screen(), TIMEOUT).toMatch(wanted);
  }

  press(...keys) {
    this.tmux.run('send-keys', '-t', this.id, ...keys);
  }

  /** Types as the human would, and leaves it unsent. */
  async type(text) {
    this.press('-l', text);
    await this.shows(text.slice(-20));
  }

  /** Types a line and sends it. Clients take an Enter that comes with the text as part of a paste. */
  async send(text) {
    await this.type(text);
    await new Promise((resolve) => setTimeout(resolve, 300));
    this.press('Enter');
  }
}

/** A tmux server of the test's own. It is the one that the project's commands find. */
class Tmux {
  constructor(project) {
    this.project = project;
    this.socket = join(project.base, 'tmux');
    this.start();
    let screens = '';
    onTestFinished(({ task }) => {
      if (task.result?.state === 'fail') screens = attempt(() => this.screens()) ?? 'tmux is gone.';
      this.stop();
    });
    onTestFailed(() => console.log(screens));
  }

  start() {
    delete this.project.env.TMUX;
    this.run('new-session', '-d', '-s', 'test', '-x', '200', '-y', '50', 'sh');
    this.project.env.TMUX = `${this.socket},${this.run('display-message', '-p', '#{pid}')},0`;
  }

  /** As a power cut would, so that no client goes on writing while its folder is removed. */
  stop() {
    const format = '#{?pane_dead,,#{pane_pid}}';
    const words = ['-S', this.socket, 'list-panes', '-a', '-F', format, ';', 'kill-server'];
    const { stdout } = spawnSync('tmux', words, { env: this.project.env, encoding: 'utf8' });
    for (const group of stdout.match(/\d+/g) ?? []) attempt(() => process.kill(-group, 'SIGKILL'));
    // Or the next start may still reach the server that is ending.
    rmSync(this.socket, { force: true });
  }

  run(...args) {
    const { env, root } = this.project;
    const options = { cwd: root, env: { SHELL: '/bin/sh', ...env }, encoding: 'utf8', stdio: 'pipe' };
    return execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', this.socket, ...args], options).trimEnd();
  }

  /** Runs `command`, a list of words, in a new window that stays when it ends. */
  open(command, { env = {}, cwd = this.project.root } = {}) {
    const variables = Object.entries({ ...this.project.env, ...env }).map((pair) => pair.join('='));
    const window = ['new-window', '-P', '-F', '#{pane_id}', '-t', 'test:', '-c', cwd];
    const stay = ['set-option', '-p', '-t', 'test:', 'remain-on-exit', 'on'];
    return new Pane(this, this.run(...window, 'env', ...variables, ...command, ';', ...stay));
  }

  panes() {
    const ids = this.run('list-panes', '-a', '-F', '#{pane_id}').split('\n');
    return ids.map((id) => new Pane(this, id));
  }

  screens() {
    return this.panes()
      .map((pane) => `===== pane ${pane.id}\n${pane.screen().replace(/\n{3,}/g, '\n\n')}`)
      .join('\n');
  }
}

const servers = new WeakMap();

/** The project's tmux server, which is started on first use and ended with the test. */
export function tmuxOf(project) {
  if (!servers.has(project.env)) servers.set(project.env, new Tmux(project));
  return servers.get(project.env);
}
