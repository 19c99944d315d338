import { conversationsOf } from '../../board/conversations.ts';
import { episodeText } from '../../board/episodes.ts';
import { linesOf } from '../../platform/words.ts';
import { FILES } from '../../protocols/pairing/files.ts';
import { eventsNamed, payloadText } from '../../protocols/pairing/formats/events.ts';
import { unfilledLines } from '../../protocols/pairing/formats/notes.ts';
import { escalationsOf } from '../../protocols/pairing/rules/escalations.ts';
import { retroRoll } from '../../protocols/pairing/rules/notes.ts';
import { fileOf } from '../../files/reading/files.ts';
import { heading, paragraph, quote, typed, type Block } from './blocks.ts';
import type { ReviewedTeam } from './reviewed-team.ts';

// How the session went, apart from its code.

export function* escalationSection(team: ReviewedTeam): Generator<Block> {
  const escalations = escalationsOf(team.session);
  yield heading(2, 'Escalations');
  if (escalations.length === 0) yield paragraph('None.');
  for (const { task, by, text, at, answer } of escalations) {
    yield quote([`${by} escalated `, team.link(task), ', ', team.time(at)], text);
    if (answer) yield quote([`The lead decided to ${answer.decision}, `, team.time(answer.at)], answer.text);
    else yield paragraph('The lead has not decided.');
  }
}

/** The reading of the whole change, after the last task. */
export function* lastReviewSection(team: ReviewedTeam): Generator<Block> {
  const verdicts = eventsNamed(team.session.events, 'last_review').filter((event) =>
    payloadText(event, 'text'),
  );
  if (verdicts.length > 0) yield heading(2, 'Last review');
  for (const event of verdicts) {
    const verb = event.payload.stage === 'approval' ? 'approved' : 'objected';
    yield quote([`${event.agent ?? ''} ${verb}, `, team.time(event.at)], payloadText(event, 'text'));
  }
}

export function* stallSection(team: ReviewedTeam): Generator<Block> {
  yield heading(2, 'Stalls');
  const items = team.episodes.map((episode) => [
    team.time(episode.isUndated ? null : episode.start),
    ...typed(` ${episode.agent} ${episodeText(episode)}`),
  ]);
  yield items.length > 0 ? { kind: 'list', items } : paragraph('None.');
}

/** What the lead and an agent said to each other. */
export function* conversationSection(team: ReviewedTeam): Generator<Block> {
  const messages = team.board.messages.filter(({ team: of }) => of === team.session.team);
  const conversations = conversationsOf({ messages });
  if (conversations.length > 0) yield heading(2, 'Conversations');
  for (const { agent, task, state, lines } of conversations) {
    yield heading(4, [`With ${agent}`, task === null ? '' : ` on ${task}`, `: ${state}`]);
    for (const { from, at, text } of lines) yield quote([`${from}, `, team.time(at)], text);
  }
}

export function* retroSection({ session }: ReviewedTeam): Generator<Block> {
  const roll = retroRoll(session);
  const draft = fileOf(session.files, FILES.retroFile)?.doc ?? '';
  const blanks = unfilledLines(draft);
  const summary = linesOf(draft)
    .filter((line) => !blanks.includes(line))
    .join('\n')
    .trim();
  yield heading(2, 'Retros');
  if (session.retrosRequestedAt === null && roll.every(({ retro }) => retro === null)) {
    yield paragraph('None was asked for.');
  } else {
    for (const { agent, retro, hasHandoff } of roll) {
      if (retro !== null) yield quote(agent, retro);
      else yield paragraph(`${agent} ${hasHandoff ? 'left a handoff instead' : 'handed in none'}.`);
    }
  }
  if (summary) yield { kind: 'quote', source: "The lead's RETRO.md", text: summary, isAside: true };
}
