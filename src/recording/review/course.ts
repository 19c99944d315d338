import { episodeText } from '../../board/episodes.ts';
import { exactDuration } from '../../platform/spans.ts';
import { FILES } from '../../protocols/pairing/files.ts';
import { escalationsOf } from '../../protocols/pairing/rules/escalations.ts';
import { retroRoll } from '../../protocols/pairing/rules/notes.ts';
import { fileOf } from '../../files/reading/files.ts';
import { heading, paragraph, quote, type Block } from './blocks.ts';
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

export function* stallSection(team: ReviewedTeam): Generator<Block> {
  yield heading(2, 'Stalls');
  const items = team.episodes.map((episode) => [
    team.time(episode.isUndated ? null : episode.start),
    ` ${episode.agent} ${episodeText(episode)}`,
  ]);
  yield items.length > 0 ? { kind: 'list', items } : paragraph('None.');

  const nudges = team.board.messages.filter(
    ({ category, team: of }) => category === 'NUDGE' && of === team.session.team,
  );
  if (nudges.length > 0) yield heading(3, 'Nudges');
  for (const { at, to, text, state, answer } of nudges) {
    const outcome = answer?.at ? `${state} after ${exactDuration(answer.at - at)}` : state;
    yield quote([`To ${to}, `, team.time(at), `; ${outcome}`], text);
    if (answer?.text) yield quote(`${to} answered`, answer.text);
  }
}

export function* retroSection({ session }: ReviewedTeam): Generator<Block> {
  const roll = retroRoll(session);
  const summary = fileOf(session.files, FILES.retroFile)?.doc;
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
