import type { Command } from 'commander';

export interface CommandModule {
  /** Gives the command its arguments, options and action. */
  readonly define: (command: Command) => void;
}

interface Listing {
  readonly summary: string;
  readonly load: () => Promise<CommandModule>;
}

/** Every command, in the groups and the order of `--help`. Only the one that was asked for is loaded. */
export const GROUPS: Record<string, Record<string, Listing>> = {
  'Every day': {
    run: {
      summary: 'Carry out a plan unattended, on a branch of its own',
      load: () => import('./commands/run.ts'),
    },
    up: {
      summary: 'Start a team in tmux, and lead it from the console',
      load: () => import('./commands/up.ts'),
    },
    teams: {
      summary: 'List your open teams in all projects, and what needs you',
      load: () => import('./commands/teams.ts'),
    },
    status: { summary: 'Print one look at the board', load: () => import('./commands/status.ts') },
    nudge: {
      summary: 'Tell an agent something, or ask it a question',
      load: () => import('./commands/nudge.ts'),
    },
    finish: {
      summary: 'Verify, close, write the review, and with --merge, merge',
      load: () => import('./commands/finish.ts'),
    },
    demo: {
      summary: 'Try the console on a scripted session; needs no client',
      load: () => import('./commands/demo.ts'),
    },
  },
  'The team': {
    pause: {
      summary: 'Hold every agent before its next tool call',
      load: () => import('./commands/pause.ts'),
    },
    resume: {
      summary: 'Let a team go on after a pause or a shutdown',
      load: () => import('./commands/resume.ts'),
    },
    restart: {
      summary: "Resume an agent's conversation, or start a fresh one",
      load: () => import('./commands/restart.ts'),
    },
    down: { summary: 'End the panes that up started', load: () => import('./commands/down.ts') },
    init: { summary: 'Create a team, and start no client', load: () => import('./commands/init.ts') },
    bind: { summary: "Type an agent's nudges into a tmux pane", load: () => import('./commands/bind.ts') },
    brief: {
      summary: 'Print a prompt that starts or resumes an agent',
      load: () => import('./commands/brief.ts'),
    },
  },
  'Its tasks': {
    plan: {
      summary: 'Read a Markdown plan into tasks, or follow its edits',
      load: () => import('./commands/plan.ts'),
    },
    assign: { summary: 'Create a task, or seat a pair on one', load: () => import('./commands/assign.ts') },
    auto: {
      summary: 'Have each next task seated without the lead, or stop that',
      load: () => import('./commands/auto.ts'),
    },
    decide: {
      summary: 'Decide an escalation: redirect, reset or continue',
      load: () => import('./commands/decide.ts'),
    },
    settle: { summary: 'Say what an unreadable objection is', load: () => import('./commands/settle.ts') },
    dismiss: { summary: 'Take a notice off Needs you', load: () => import('./commands/dismiss.ts') },
    verify: { summary: "Run the team's verification", load: () => import('./commands/verify.ts') },
    retro: {
      summary: 'Ask for retros, read them, draft RETRO.md',
      load: () => import('./commands/retro.ts'),
    },
  },
  'Looking back': {
    diff: {
      summary: "Print a task's changes, or those that answered advice",
      load: () => import('./commands/diff.ts'),
    },
    summary: { summary: "Print the team's technical summary", load: () => import('./commands/summary.ts') },
    feed: { summary: 'Print the timeline, then follow it', load: () => import('./commands/feed.ts') },
    export: {
      summary: 'Write a review of a team, or a cast of a recording',
      load: () => import('./commands/export.ts'),
    },
    record: { summary: 'Record a session without a screen', load: () => import('./commands/record.ts') },
    replay: { summary: 'Play a recording in the console', load: () => import('./commands/replay.ts') },
  },
  'Setting up': {
    doctor: {
      summary: 'Find, and on request repair, what wedges a session',
      load: () => import('./commands/doctor.ts'),
    },
    hooks: { summary: "Install or remove a client's hooks", load: () => import('./commands/hooks.ts') },
    skill: {
      summary: "Teach a client the lead's workflow and the roster",
      load: () => import('./commands/skill.ts'),
    },
    completion: {
      summary: 'Print a completion script for bash, zsh or fish',
      load: () => import('./commands/completion.ts'),
    },
  },
  'For agents': {
    pair: {
      summary: "The agents' command: READY, submit, approve, advise",
      load: () => import('./commands/pair.ts'),
    },
    session: {
      summary: 'The commands of the Popcorn XP reference script',
      load: () => import('./commands/session.ts'),
    },
    hook: { summary: 'Answer one hook event from stdin', load: () => import('./commands/hook.ts') },
  },
  'Other protocols': {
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
  },
};
