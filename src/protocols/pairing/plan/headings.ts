// What the words of a heading say about its section, and the marks that headings and list items share.

/**
 * `tasks` names the work and `changes` may. `done` holds finished work. Nothing under `excluded` is work.
 * Boxes under `criteria` are not work either, and under `context` only boxes and numbered steps are.
 */
export type Kind = 'tasks' | 'changes' | 'done' | 'excluded' | 'criteria' | 'context';

const whole = (words: string): RegExp => new RegExp(`^(?:${words.replace(/\s*\n\s*/g, '')})$`, 'i');

const KINDS: readonly (readonly [Kind, RegExp])[] = [
  [
    'excluded',
    whole(`.*\\b(out[ -]of[ -]scope|not in scope|non[ -]?goals?|not (doing|included|planned|changing|building)|won.?t (do|fix|have))\\b.*|
      (what|things) .*\\b(not|never|won.t)\\b.*|not (in|part of|for) .*|not now|do not.*|don.?ts?|no (\\w+ ){0,3}changes?\\b.*|exclu(ded|sions)|
      (possible |potential )?future\\b.*|deferred\\b.*|post[ -](completion|mvp|launch).*|someday.*|maybe( later)?|icebox|parking lot|
      (.* )?ideas|rejected.*|cancell?ed|dropped|alternatives?( considered)?|follow[ -]?ups?( work)?|
      fuera de alcance|fora de escopo|hors périmètre|非目标|対象外`),
  ],
  [
    'tasks',
    whole(`((implementation|remaining|open|pending|detailed|ordered|development|execution) )?
      (tasks?( list| breakdown| checklist)?|steps|to[ -]?dos?( list)?|work( items| breakdown)?|action items|checklist)( ?(/|&|and) ?sub-?tasks)?|
      tareas|tarefas|tâches|aufgaben|pasos|étapes|задачи|шаги|(实[施现])?(任务|步骤)(清单|列表)?|タスク(一覧)?`),
  ],
  [
    'changes',
    whole(`((proposed|planned|required|detailed|recommended|code|file|development|implementation|execution|build|action|work|fix|step.by.step) )*
      (changes?|implementation|plan( of work)?|fix(es)?|solution|approach|roadmap|phases|milestones|order|sequence)( details| required| needed| to make| by file)?|
      next( steps| up)?|order of .*|what (changes|to (do|change|build)|(i|we)\\S* (will )?(do|change|build))|changes (in|to) .*`),
  ],
  ['done', whole(`(already |recently )?(done|completed?|finished|shipped)( tasks| work| items| so far)?`)],
  [
    'criteria',
    whole(`(.* )?(criteria|definition of done|legend|questions|risks?|notes?|gates?)|(acceptance|success|risks?|definition of done|how to)\\b.*|
      ((manual|automated|final|task) )?(verification|validation|verify)\\b.*|test(ing)? (plan|strategy|checklist)|manual test.*|
      (review|qa|quality|completeness) checklist|done when|constitution check|execution status|pre-?requisites?|format|key|rollback.*|
      criterios .*|critérios .*|critères .*|riesgos|notas|验[证收].*|风险.*|注意事项|検証.*`),
  ],
  [
    'context',
    whole(`(.* )?(context|background|overview|summary|goals?|objectives?|problems?|causes?|analysis|findings|architecture|design|decisions?|
      assumptions|constraints|considerations|requirements|dependencies|references?|resources|stack|structure|model|schema|conventions|principles|
      rules|guidelines|strategy|log|record|examples?|options|state|status|scope|limits|limitations|trade-?offs|edge cases|learnings|metrics|flow)|
      (why|problem|current|existing|dependencies|parallel)\\b.*|(.* )?files?( (list|map|to .*|changed|modified|touched|affected|involved))?|motivation|purpose|story|testing|tests|
      (table of )?contents|contexto?|contexte|objetivos?|objectifs?|ziele?|цель|контекст|.*背景|.*目标|概述|概要|目的`),
  ],
  // Last, so that any other word of the heading counts first.
  ['changes', whole('.* (tasks|to-?dos)')],
];

/** The words alone: no number, symbol, remark in brackets, or what follows a colon or a dash. */
function bareWords(title: string): string {
  return title
    .replace(/^[^\p{L}]+/u, '')
    .replace(/\s*(\(|:|\s[-–—]\s).*/, '')
    .replace(/[^\p{L}\d]+$/u, '');
}

/** A remark that takes a heading or an item out of the work, as in "Refunds (deferred)". */
export const SET_ASIDE =
  /\((out of scope|not in scope|deferred|won.?t (do|fix)|cancell?ed|skipped|not scheduled)\b[^)]*\)|(\(|[:–—] |- )(future|out of scope|deferred|cancell?ed)\W*$/i;

export function kindOf(title: string): Kind | null {
  const words = bareWords(title);
  if (SET_ASIDE.test(title)) return 'excluded';
  return words.length > 60 ? null : (KINDS.find(([, pattern]) => pattern.test(words))?.[0] ?? null);
}

export const RECAP =
  /^[\W\d]*(tl;?dr|summary|overview|at a glance|progress( track\w+)?|(\w+ )?(commit|execution|implementation) (sequence|order))\W*$/i;
export const EXTRA_STAGE = /^\W*(extra|bonus|final(ly| step| phase| task)?|last step)\s*([:–—-]|$)/i;
export const LISTS_FILES = /^[\W\d]*files to (modify|change|create|edit|update|add|delete|remove)\b/i;

/** What stands in front of a title: `Task 2a`, `T007`, `Phase B`, or a bare `1.2`, whose word is empty. */
export interface Numbering {
  readonly word: string;
  readonly number: string;
  /** As the plan writes it. */
  readonly id: string;
  readonly rest: string;
}

const NUMBER = String.raw`\d{1,4}(?:\.\d+)*[a-z]?(?:\.\d+)?`;
const AFTER = String.raw`(?:\s*[:：.)\]|–—]+\s*|\s+-+\s+|\s+|$)`;
const NUMBERINGS = [
  new RegExp(String.raw`^\[?(\p{Lu}{1,8})-?(${NUMBER})${AFTER}`, 'u'),
  new RegExp(
    String.raw`^((?:user )?\p{L}+) ?#?(${NUMBER}|[A-Z]\d*(?:\.\d+)?(?<= .+)|[IVX]+(?<= .+))${AFTER}`,
    'u',
  ),
  /^()(\d{1,3}(?:\.\d+)+[a-z]?(?=[.:)]?\s)|\d{1,3}[a-z]?(?=[.:)]\s| [-–—] )|[A-Z](?=[.)]\s))[.:)]?\s+(?:[-–—]\s+)?/,
];

export function numberingOf(title: string): Numbering | null {
  const text = title.replace(/^[^\p{L}\d`[]+/u, '').replace(/^User Story/, 'Story');
  for (const pattern of NUMBERINGS) {
    const [start, word = '', number = ''] = pattern.exec(text) ?? [];
    if (start === undefined) continue;
    const id = start.slice(0, start.lastIndexOf(number) + number.length).replace(/^\[/, '');
    return { word: word.toLowerCase(), number, id, rest: text.slice(start.length) };
  }
  return null;
}

export const TASK_WORD = whole(
  'task|t|subtask|step|ticket|todo|tarea|tarefa|tâche|aufgabe|paso|schritt|étape|задача|шаг|任务|步骤|タスク',
);
export const STAGE_WORD = whole(
  'phase|stage|milestone|session|sprint|part|wave|chunk|slice|commit|pr|story|day|week|fase',
);
/** These number what a plan weighs or demands, and not what it does. */
export const NO_WORK_WORD =
  whole(`option|alternative|approach|scenario|example|case|test|risk|question|q|decision|d|adr|appendix|
  requirement|req|fr|nfr|ac|property|version|v|layer|level|tier|figure|table|problem|cause|finding|attempt|pattern|rule|goal|priority|p`);

/** A box at the start of a text, with its mark and the star of an optional task. */
export const BOX = /^(?:\*\*)?\[([ xX✓✔~/>!?-]?)\](?![([])(\\?\*(?!\*)|\*\*(?=\s))?\s*/;

export const isTicked = (mark: string | undefined): boolean => /[x✓✔]/i.test(mark ?? '');

const DONE_MARK =
  /^[✅✔✓☑]\ufe0f?\s*(?:DONE\b:?\s*)?|^\[?(?:DONE|COMPLETED?)\b[\]:]\s*|\s*(?:[-–—:]\s*)?(?:[✅✔✓☑]\ufe0f?\s*(?:\(?(?:DONE|COMPLETED?|[Dd]one|[Cc]ompleted?)\b.*|\(.*\)|[\d-]{10})?|[([](?:[Dd]one|DONE|[Cc]ompleted?|COMPLETED?|x|already (?:done|work\w+|exists|implemented)|no changes? needed)(?:[ ,:][^)\]]*\d[^)\]]*)?[)\]]|(?<=[-–—:] )(?:DONE|COMPLETED?|[Dd]one))$/g;

/** A title without the marks that call it done: a tick, a word such as (done), or a line through it. */
export function withoutDoneMark(title: string): string {
  return title.replace(DONE_MARK, '').replace(/^~~(.+?)~~/, '$1');
}

/** Takes bold marks off, and leaves a glob whole. Runs of spaces go too, on which the patterns here would take long. */
export function unbold(text: string): string {
  return text
    .replace(/\s{8,}/g, ' ')
    .replace(/^(\*\*|__)(?![/.])(.+?)\1/, '$2')
    .replace(/(?<=[ (])\*\*([^*\s/](?:[^*]*[^*\s/])?)\*\*/g, '$1')
    .trim();
}
