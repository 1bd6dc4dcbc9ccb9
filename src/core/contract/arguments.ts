/** Whether more words leave a command what it was. To make, a further word is a further target, which may deploy. */
export function takesArguments([program]: readonly string[]): boolean {
  return program !== 'make';
}
