import { loadFiles, type Place } from '../../files/reading/load.ts';
import { REGISTRY, registryOf } from '../../protocols/holds/registry.ts';
import { sameAgent } from '../../protocols/names.ts';

/** Whether the agent joined the repository by itself, and not as one of a team. */
export function isIndependent(place: Place, name: string): boolean {
  return registryOf(loadFiles(place, [REGISTRY])).members.some((member) => sameAgent(member.name, name));
}
