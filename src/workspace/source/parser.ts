// A module of its own, so that the parser can be loaded on first use.
export { parse } from '@babel/parser';
