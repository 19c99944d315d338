import type { Feature } from '../ui.ts';
import { advice } from './advice/index.tsx';
import { agents } from './agents/index.tsx';
import { changes } from './changes/index.tsx';
import { closeOut } from './close-out/index.tsx';
import { holds } from './holds/index.tsx';
import { loops } from './loops/index.tsx';
import { mail } from './mail/index.tsx';
import { messages } from './messages/index.tsx';
import { monitor } from './monitor/index.tsx';
import { moving } from './moving/index.tsx';
import { needs } from './needs/index.ts';
import { pair } from './pair/index.tsx';
import { replay } from './replay/index.ts';
import { tasks } from './tasks/index.tsx';
import { team } from './team/index.tsx';
import { teams } from './teams/index.tsx';
import { timeline } from './timeline/index.tsx';
import { workflow } from './workflow/index.tsx';

/** In the order of the footer and of help. */
export const FEATURES: readonly Feature[] = [
  replay,
  pair,
  tasks,
  agents,
  monitor,
  team,
  teams,
  advice,
  changes,
  closeOut,
  workflow,
  needs,
  messages,
  holds,
  mail,
  loops,
  timeline,
  moving,
];
