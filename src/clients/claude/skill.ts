import { withFrontMatter, type ClientSkill } from '../skill-files.ts';

export const claudeSkill: ClientSkill = {
  skill: (skill) => ({ path: `.claude/skills/${skill.name}/SKILL.md`, text: withFrontMatter(skill) }),
  agent: (agent) => ({ path: `.claude/agents/${agent.name}.md`, text: withFrontMatter(agent) }),
};
