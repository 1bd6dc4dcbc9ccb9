// What the words of a heading or a box say that it is.

const NAMED = /^(?:task|iteration|phase)(?![a-z])(?![ -]+(?:lists?|plan|breakdown|overview|summary|tracker|board)\b)/i;
const NUMBERED = /^\d{1,3}(?:(?:\.\d+)+|[.):]|\s+[-–—]|\s+(?=\p{Lu})|$)/u;
const NUMBERED_TASK = /^task(?:[\s#-]*[a-z]{0,5}-?\d|\s+(?:[a-z]|[ivx]+)(?:[.):]|\s[–—-]|$))/i;
const LABEL = /^(?:(?:task|iteration|phase)[\s#]*)?(?:[A-Z]{1,5}-?)?\d+(?:\.\d+)*[a-z]?[.):*\s–—-]*(?:\[\w+\]\s*)*/i;
/** Longer ones are prose. */
const LONGEST_TITLE_CHARS = 200;

const CRITERIA =
  /\b(?:(?:key )?success|(?:user )?acceptance|verification|verify|definition of done|done definition|dod|done when|(?:review|validation|completion) checklist)\b/g;
/** Beside these a title still heads criteria, which "Build and verify" does not. */
const CHECKING = /\b(?:tests?|testing|validation|qa|review|quality|sign ?off|criteria|checks|metrics)\b/g;
/** Whatever stands before these, they name no feature. */
const SURELY_CRITERIA = /\b(?:(?:success|acceptance|verification|completion|exit|done) criteria|definition of done)$/;
const OUT_OF_SCOPE = /\b(?:(?:out of|outside|outside of|not in)(?: the)? scope|non ?goals?|won ?t do|not doing)\b/g;
/** The words with which a plan speaks of itself. Any other names a feature, as in "Email verification". */
const PLAN_WORDS = new Set(
  `a are for how is it like looks of re s the this to we what
  automated build end explicitly final functional general global implementation manual overall post pre project self
  additional integration measurable non performance regression security smoke technical visual
  deploy deployment launch merge mvp now release sprint
  check checklist checks commands conditions criteria criterion gate gates indicators items measures metrics plan
  list outcomes requirements results scenarios steps strategy tasks things wave work
  qa quality review test testing tests validation`.split(/\s+/),
);
/** What follows says only when or where. */
const ASIDE = /[(:].*|\s[–—-]\s.*|\s(?:before|after|in(?! scope)|for(?! success| acceptance))\s.*/s;

const TAGGED_OUT_OF_SCOPE = /(?:^\W*|[([]|\s[–—-]\s)out[ -]of[ -]scope[*_]*(?:[)\]:]|\.?$)/i;
/** A stroke that its line leaves open goes on in the next. */
const CROSSED = /^[*_]*(?:~~(?:(?!~~).)+(?:~~|$)|~[^~]+~|<(del|s|strike)>.+?<\/\1>)[*_]*\s*/i;
/** Any other words after a struck title are what replaces it. */
const REMARK =
  /^(?:$|[^\p{L}\p{N}\s`→>]|(?:dropped|cancell?ed|removed|skipped|obsolete|deferred|postponed|moved|superseded|duplicate|not|no longer|won['’]?t|n\/a|out of scope)\b)/iu;
/** Within a sentence, as in "Show ✅ beside each" or "Mark orders as DONE", these are the work itself. */
const SAYS_DONE =
  /(?<!\p{L}\s*)[✅✔✓]|[✅✔✓](?!\ufe0f?\s*(?!done|complete)\p{Ll})|[([](?:[Dd]one|[Cc]ompleted?)[)\]]|(?<!\b(?:as|to|is|are|when|status|state|it|them) \W*)\b(?:DONE|COMPLETED?)\W*$/u;

/** A title without the emphasis or the emoji that it starts with. */
export function bare(title: string): string {
  return title.replace(/^[^\p{L}\p{N}]+/u, '');
}

export const isTaskTitle = (title: string): boolean => NAMED.test(bare(title)) || NUMBERED.test(bare(title));
export const isNumberedTask = (title: string): boolean => NUMBERED_TASK.test(bare(title));
export const saysDone = (title: string): boolean => SAYS_DONE.test(title);
export const isTaggedOutOfScope = (title: string): boolean => TAGGED_OUT_OF_SCOPE.test(title);

export function isStruck(title: string): boolean {
  const text = title.replace(LABEL, '');
  return CROSSED.test(text) && REMARK.test(text.replace(CROSSED, ''));
}

export function headsCriteria(title: string): boolean {
  const parts = partsOf(title);
  const others = parts.filter((part) => !saysOnly(part, CRITERIA));
  const isAllChecking = others.length < parts.length && others.every((part) => saysOnly(part, CHECKING));
  return isAllChecking || SURELY_CRITERIA.test(parts.at(-1) ?? '');
}

export function headsOutOfScope(title: string): boolean {
  return isTaggedOutOfScope(title) || partsOf(title).some((part) => saysOnly(part, OUT_OF_SCOPE));
}

/** What a title lists, each as plain words: "2. Tests & sign-off (manual)" has "tests" and "sign off". */
function partsOf(title: string): string[] {
  const subject = bare(bare(title.slice(0, LONGEST_TITLE_CHARS)).replace(LABEL, ''));
  const parts = subject
    .toLowerCase()
    .replace(ASIDE, '')
    .split(/[/&,+]|\b(?:and|or)\b/);
  return parts.flatMap((part) => part.match(/[\p{L}\p{N}]+/gu)?.join(' ') ?? []);
}

function saysOnly(words: string, phrase: RegExp): boolean {
  const rest = words.replace(phrase, '');
  return rest !== words && rest.split(' ').every((word) => word === '' || PLAN_WORDS.has(word));
}
