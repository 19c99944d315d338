import { isPresent } from '../../../platform/lists.ts';
import { escapeText } from '../../../files/reading/escaping.ts';
import { fileOf } from '../../../files/reading/files.ts';
import { isoSeconds } from '../../../platform/time.ts';
import { excerpt, oneLine } from '../../../platform/words.ts';
import { sameAgent } from '../../names.ts';
import { FILES } from '../files.ts';
import { retroRoll } from '../rules/notes.ts';
import type { Role } from '../rules/tasks.ts';
import type { Session } from '../session.ts';
import { changeTeam, type Actor } from './team-write.ts';

function whoSat(session: Session, role: Role): string {
  const tasksOf = new Map<string, string[]>();
  for (const task of session.tasks) {
    const name = task[role];
    if (name !== null) tasksOf.set(name, [...(tasksOf.get(name) ?? []), task.id]);
  }
  return [...tasksOf].map(([name, tasks]) => `${name} (${tasks.join(', ')})`).join(', ') || 'none';
}

function rotation({ drives }: Session): string[] {
  if (drives.length === 0) return ['No task was driven.'];
  const repeats = drives.flatMap(({ driver, task, isOverride }, index) =>
    sameAgent(drives[index - 1]?.driver, driver)
      ? [`${driver} drove ${task} straight after its last task${isOverride ? ', by the lead’s choice' : ''}.`]
      : [],
  );
  return [
    `Order of driving: ${drives.map(({ task, driver }) => `${task} ${driver}`).join(', ')}`,
    ...repeats,
  ];
}

function draftText(session: Session, heading: string): string {
  const objections = session.advice.filter(({ type }) => type === 'OBJECTION');
  const ended = (status: string): number => objections.filter((item) => item.status === status).length;
  const sections: Record<string, string[]> = {
    Team: [
      `Driver(s): ${whoSat(session, 'driver')}`,
      `Navigator(s): ${whoSat(session, 'navigator')}`,
      `Advisor(s): ${whoSat(session, 'advisor')}`,
    ],
    'What Worked': ['{what to do again}'],
    "What Didn't Work": ['{what got in the way}'],
    'Advice System': [
      `OBJECTIONs raised: ${objections.length}`,
      `OBJECTIONs fixed: ${ended('FIXED')}`,
      `OBJECTIONs rejected: ${ended('REJECTED')}`,
      `SMELLs/STEERs/FYIs: ${session.advice.length - objections.length}`,
      'Assessment: {whether advice helped the pair}',
    ],
    Rotation: rotation(session),
    'Process Observations': [
      ...retroRoll(session)
        .map(({ agent, retro }) => retro !== null && `${agent}: ${oneLine(retro)}`)
        .filter(isPresent),
      '{your own}',
    ],
    Recommendations: ['{what the next session should change or keep}'],
  };
  const parts = Object.entries(sections).map(
    ([title, lines]) => `### ${title}\n${escapeText(lines.map((line) => `- ${line}`).join('\n'))}\n`,
  );
  return [`\n## ${escapeText(heading)}\n`, ...parts].join('\n');
}

/** Appends the lead's entry to RETRO.md, filled in from the files, unless that very draft is there already. */
export function draftRetro(actor: Actor): Promise<{ path: string; isNew: boolean }> {
  return changeTeam(actor, { evenIfClosed: true }, (write) => {
    const { session } = write;
    const path = write.path('RETRO.md');
    const titles = session.goal
      ? [session.goal.title]
      : session.tasks.map(({ title }) => title).filter(isPresent);
    const heading = `Session: ${isoSeconds(write.now).slice(0, 10)} — ${session.team}${titles.length > 0 ? `: ${excerpt(titles.join('; '), 80)}` : ''}`;
    const text = draftText(session, heading);
    const old = fileOf(session.files, FILES.retroFile)?.doc ?? '';
    if (old.replaceAll('\r', '').includes(text)) return { path, isNew: false };
    write.batch.append(path, old.trim() === '' ? `# Popcorn XP Retro\n${text}` : text);
    write.event('retro_draft', {});
    return { path, isNew: true };
  });
}
