export { holdsOf } from '../protocols/holds/holds.ts';
export { incursionsAt } from '../protocols/holds/incursions.ts';
export { explanationCommand, incursionNeed, silentIncursionNeeds } from '../protocols/holds/needs.ts';
