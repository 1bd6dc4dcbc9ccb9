// What the words of a heading or a box say that it is.

const NAMED = /^(?:task|iteration|phase)(?![a-z])(?![ -]+(?:lists?|plan|breakdown|overview|summary|tracker|board)\b)/i;
const NUMBERED = /^\d{1,3}(?:(?:\.\d+)+|[.):]|\s+[-–—]|\s+(?=\p{Lu})|$)/u;
const NUMBERED_TASK = /^task[\s#-]*[a-z]{0,5}-?\d/i;
const LABEL = /^(?:(?:task|iteration|phase)[\s#]*)?(?:[A-Z]{1,5}-?)?\d+(?:\.\d+)*[a-z]?[.):*\s–—-]*(?:\[\w+\]\s*)*/i;

/** These fit a whole title, so that "Email verification" is a feature and "Reject out of scope tokens" is work. */
const wholly = (phrases: string): RegExp =>
  new RegExp(`^(?:${phrases})[^\\p{L}\\p{N}]*(?:$|(?<=[(:]\\s*|\\s[–—-]\\s)\\S.*|(?<=\\s)for\\s.*)`, 'iu');
const KIND = '(?:success|acceptance|verification)';
const QUALIFIER =
  '(?:final|manual|automated|overall|global|general|key|user|functional|end-to-end|post-implementation)';
const FORM =
  '(?:criteri(?:a|on)|metrics|checklist|checks?|steps|plan|tests?|testing|conditions|scenarios|strategy|commands|gates?)';
const PARTNER = '(?:testing|tests|validation|qa|review|quality)';
const AND = '\\s*(?:and|&|/)\\s*';
const CRITERIA = wholly(
  [
    `(?:${QUALIFIER} )*(?:(?:${PARTNER}|${KIND})${AND})?${KIND}(?: ${FORM})*(?:${AND}(?:${PARTNER}|${KIND}|${FORM})(?: ${FORM})?)?`,
    `[^:]*\\b(?:${KIND}|completion|exit) criteria`,
    '(?:(?:self-)?review|validation|completion) checklist',
    'definition[ -]of[ -]done|dod|done when',
  ].join('|'),
);
const OUT_OF_SCOPE = wholly(
  "(?:explicitly )?(?:out[ -]of[ -]scope|not in scope|non[ -]?goals?|won['’]?t do|what we['’]re not doing)(?: items| tasks|\\s*(?:/|&|and) [\\w -]+)?",
);
const TAGGED_OUT_OF_SCOPE = /[([]out[ -]of[ -]scope[)\]]/i;
/** A remark may follow. Other words are what replaces it. */
const STRUCK =
  /^[*_]*~~(?:(?!~~).)+~~[*_]*\s*(?:$|[^\p{L}\p{N}\s`→>]|(?:dropped|cancell?ed|removed|skipped|obsolete|not needed)\b)/iu;
const SAYS_DONE = /[✅✔✓]|[([](?:[Dd]one|[Cc]ompleted?)[)\]]|\b(?:DONE|COMPLETED?)\W*$/u;

/** A title without the emphasis or the emoji that it starts with. */
export function bare(title: string): string {
  return title.replace(/^[^\p{L}\p{N}]+/u, '');
}

export const isTaskTitle = (title: string): boolean => NAMED.test(bare(title)) || NUMBERED.test(bare(title));
export const isNumberedTask = (title: string): boolean => NUMBERED_TASK.test(bare(title));
export const saysDone = (title: string): boolean => SAYS_DONE.test(title);

/** Longer ones are prose. */
const LONGEST_TITLE_CHARS = 200;
const unlabelled = (title: string): string => bare(bare(title.slice(0, LONGEST_TITLE_CHARS)).replace(LABEL, ''));

export const headsCriteria = (title: string): boolean => CRITERIA.test(unlabelled(title));
export const headsOutOfScope = (title: string): boolean =>
  OUT_OF_SCOPE.test(unlabelled(title)) || TAGGED_OUT_OF_SCOPE.test(title);

export const isTaggedOutOfScope = (title: string): boolean => TAGGED_OUT_OF_SCOPE.test(title);
export const isStruck = (title: string): boolean => STRUCK.test(title.replace(LABEL, ''));
