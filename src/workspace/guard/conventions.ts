export { isVendored } from '../source/conventions';
