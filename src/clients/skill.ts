import { claudeSkill } from './claude/skill.ts';
import type { Client } from './client.ts';
import { codexSkill } from './codex/skill.ts';
import type { ClientSkill } from './skill-files.ts';

export const SKILLS: Record<Client, ClientSkill> = { claude: claudeSkill, codex: codexSkill };
