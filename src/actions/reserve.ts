export { changeHolds, checkScope, enrol, lapseOf, releaseAsLead } from './holds.ts';
