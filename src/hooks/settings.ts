import { SETTINGS } from '../clients/settings.ts';

export const SETTINGS_FILES = { claude: SETTINGS.claude.file, codex: SETTINGS.codex.file };
