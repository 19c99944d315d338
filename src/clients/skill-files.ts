/** A skill, or the definition of an agent. */
export interface Teaching {
  readonly name: string;
  readonly description: string;
  readonly text: string;
}

export interface TaughtFile {
  readonly path: string;
  /** Its second line may be a `#` comment. */
  readonly text: string;
}

/** Where and how a client reads a project's skills and agents. */
export interface ClientSkill {
  readonly skill: (skill: Teaching) => TaughtFile;
  /** For a client whose subagents can be teammates. */
  readonly agent?: (agent: Teaching) => TaughtFile;
}

export function markdownSkill(folder: string): ClientSkill['skill'] {
  return (skill) => ({ path: `${folder}/skills/${skill.name}/SKILL.md`, text: withFrontMatter(skill) });
}

/** A JSON string is a string in YAML and in TOML too. */
export function withFrontMatter({ name, description, text }: Teaching): string {
  return `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\n---\n\n${text}\n`;
}
