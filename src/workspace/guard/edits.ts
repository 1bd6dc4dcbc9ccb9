export type { Edit } from '../source/edits';
