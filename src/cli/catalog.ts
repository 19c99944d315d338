import type { Command } from 'commander';

export interface CommandModule {
  /** Gives the command its arguments, options and action. */
  readonly define: (command: Command) => void;
}

/** Every command. Only the one that was asked for is loaded. */
export const CATALOG: Record<
  string,
  { readonly summary: string; readonly load: () => Promise<CommandModule> }
> = {
  run: {
    summary: 'Carry out a plan unattended, on a branch of its own',
    load: () => import('./commands/run.ts'),
  },
  up: {
    summary: 'Start a team in tmux beside the console, or whatever of it is missing',
    load: () => import('./commands/up.ts'),
  },
  finish: {
    summary: 'Verify, collect retros, close, write the review, and perhaps merge',
    load: () => import('./commands/finish.ts'),
  },
  restart: {
    summary: "Resume an agent's conversation, or start a fresh one",
    load: () => import('./commands/restart.ts'),
  },
  down: { summary: 'End the panes that up started', load: () => import('./commands/down.ts') },
  pause: { summary: 'Hold every agent before its next tool call', load: () => import('./commands/pause.ts') },
  resume: {
    summary: 'Let a team go on after a pause or a shutdown',
    load: () => import('./commands/resume.ts'),
  },
  demo: { summary: 'Open the console on a scripted session', load: () => import('./commands/demo.ts') },
  init: { summary: 'Start a team', load: () => import('./commands/init.ts') },
  status: { summary: 'Print one look at the board', load: () => import('./commands/status.ts') },
  teams: {
    summary: 'List your open teams in all projects, and what needs you',
    load: () => import('./commands/teams.ts'),
  },
  feed: { summary: 'Print the timeline, then follow it', load: () => import('./commands/feed.ts') },
  assign: { summary: 'Create a task, or seat a pair on one', load: () => import('./commands/assign.ts') },
  auto: {
    summary: 'Have each next task seated without the lead, or stop that',
    load: () => import('./commands/auto.ts'),
  },
  plan: {
    summary: 'Read a Markdown plan into tasks, or follow its edits',
    load: () => import('./commands/plan.ts'),
  },
  verify: { summary: "Run the team's verification", load: () => import('./commands/verify.ts') },
  decide: {
    summary: 'Decide an escalation: redirect, reset or continue',
    load: () => import('./commands/decide.ts'),
  },
  settle: { summary: 'Say what an unreadable objection is', load: () => import('./commands/settle.ts') },
  dismiss: { summary: 'Take a notice off Needs you', load: () => import('./commands/dismiss.ts') },
  summary: { summary: "Print the team's technical summary", load: () => import('./commands/summary.ts') },
  nudge: { summary: 'Send an agent a message that reaches it', load: () => import('./commands/nudge.ts') },
  bind: { summary: "Type an agent's nudges into a tmux pane", load: () => import('./commands/bind.ts') },
  retro: { summary: 'Ask for retros, read them, draft RETRO.md', load: () => import('./commands/retro.ts') },
  brief: {
    summary: 'Print a prompt that starts or resumes an agent',
    load: () => import('./commands/brief.ts'),
  },
  pair: {
    summary: "The agents' command: READY, submit, approve, advise",
    load: () => import('./commands/pair.ts'),
  },
  session: {
    summary: 'The commands of the Popcorn XP reference script',
    load: () => import('./commands/session.ts'),
  },
  doctor: {
    summary: 'Find, and on request repair, what wedges a session',
    load: () => import('./commands/doctor.ts'),
  },
  hooks: { summary: "Install or remove a client's hooks", load: () => import('./commands/hooks.ts') },
  skill: {
    summary: "Teach a client the lead's workflow and the roster",
    load: () => import('./commands/skill.ts'),
  },
  hook: { summary: 'Answer one hook event from stdin', load: () => import('./commands/hook.ts') },
  diff: {
    summary: "Print a task's changes, or those that answered advice",
    load: () => import('./commands/diff.ts'),
  },
  record: { summary: 'Record a session without a screen', load: () => import('./commands/record.ts') },
  replay: { summary: 'Play a recording in the console', load: () => import('./commands/replay.ts') },
  export: {
    summary: 'Write a review of a team, or a cast of a recording',
    load: () => import('./commands/export.ts'),
  },
  comms: {
    summary: 'Walkie-talkie mailboxes between agent sessions',
    load: () => import('./commands/comms.ts'),
  },
  agent: {
    summary: 'Identities, reservations and messages of independent agents',
    load: () => import('./commands/agent.ts'),
  },
  loop: {
    summary: 'Supervise a cheap executor through three gates',
    load: () => import('./commands/loop.ts'),
  },
  completion: {
    summary: 'Print a completion script for bash, zsh or fish',
    load: () => import('./commands/completion.ts'),
  },
};
