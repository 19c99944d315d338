import { withFrontMatter, type ClientSkill } from '../skill-files.ts';

export const codexSkill: ClientSkill = {
  skill: (skill) => ({ path: `.agents/skills/${skill.name}/SKILL.md`, text: withFrontMatter(skill) }),
  agent({ name, description, text }) {
    const fields = Object.entries({ name, description, developer_instructions: text });
    const lines = fields.map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
    return { path: `.codex/agents/${name}.toml`, text: lines.join('') };
  },
};
