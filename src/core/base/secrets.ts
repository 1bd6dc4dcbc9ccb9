// Masks credentials in text that leaves the machine. Diffs pass through here too, so ordinary code must survive.

const MASK = '[masked]';
/** A shorter value, such as "true", would mask ordinary words wherever they occur. */
const SHORTEST_SECRET_CHARS = 8;
const SHORTEST_CLIPPED_CHARS = 4;

const TOKEN_SHAPES = [
  /\bsk-(?=[\w-]{0,200}[\dA-Z])[\w-]{20,}/g, // Anthropic, OpenAI
  /\b[rs]k_(?:live|test)_\w{16,}/g, // Stripe
  /\b(?:gh[oprsu]|github_pat)_\w{20,}/g,
  /\b(?:glpat|xox[abeprs]|xapp)-[\w-]{16,}/g, // GitLab, Slack
  /\bpypi-Ag[\w-]{30,}/g,
  /\b(?:npm|hf)_[A-Za-z\d]{30,}/g,
  /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/g, // AWS
  /\b(?:AIza|ya29\.)[\w-]{30,}/g, // Google
  /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*/g, // JSON Web Token
  /(?<=\bhooks\.slack\.com\/services\/)[\w/]+/g,
];

/** The end may be missing from a clipped text, so the body is recognised by its alphabet. */
const PRIVATE_KEY =
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----)(?:(?:\s|\\n|-){1,20}[A-Za-z\d+/=]{16,})+(?:\s{1,20}[A-Za-z\d+/=]+(?=\s+-?-----END))?/g;

const SECRET_WORD = String.raw`(?:secret|token|passw(?:or)?d|passphrase|credentials?|(?:api|access|secret|private|signing|encryption|auth|master|license)[_-]?key)`;
const SECRET_NAME = new RegExp(`${SECRET_WORD}(?:$|_)|_(?:key|pass|pwd|pat|auth)$`, 'i');
/** Keys that look things up, and open nothing. */
const LOOKUP = String.raw`(?:SORT|ORDER|GROUP|CACHE|PRIMARY|FOREIGN|UNIQUE|PARTITION|SHARD|RANGE|INDEX|ROUTING|STORAGE|LOOKUP|QUERY|PUBLIC|ID|ROW|META|HOT|SHORTCUT)_KEY`;
/** Words joined by `_`, `-` or `.`, as in `created_at`: the name of something. */
const IDENTIFIER = String.raw`[a-z]{2,12}(?:[_.-][a-z]{1,12})+`;
const SWITCH = '(?:[Tt]rue|[Ff]alse|yes|no|on|off|null|none|None|[01])';
const END = String.raw`(?![^\s"'\`])`;
const IS_ORDINARY = new RegExp(`(?:^|_)${LOOKUP}=`);
const NAMES_A_PLACE = /_(?:file|path|dir|url|name|id)$/i;

/** In each, the first group stays and the rest of the match is the credential. */
const LABELLED_VALUES = [
  /(:\/\/[^\s:/@]{0,200}:)(?![$<{%])[^\s/]{1,500}(?=@[\w[])/g,
  /(\bauthorization["']?[:=] ?["']?(?:bearer|basic|token) )[\w+/=.~-]{8,}/gi,
  /(\bBearer )(?=[\w+/=.~-]{0,200}\d)[\w+/=.~-]{16,}/g,
  // NAME=value, as in an environment.
  new RegExp(
    String.raw`((?:${SECRET_WORD.toUpperCase()}|_PASS|_KEY(?<!${LOOKUP})(?!=["']?${IDENTIFIER}${END}))=["']?)(?![$<{=%[]|process\.|os\.|${SWITCH}${END})[^\s"'\`(]+${END}`,
    'g',
  ),
  // The same in lower case, as in a flag, a query or a connection string. `password=password` passes a variable.
  new RegExp(
    String.raw`(${SECRET_WORD}=)(?![$<{=%[]|process\.|os\.|[a-z_.]+\d?[,)]|${SWITCH}${END})(?!\w*${SECRET_WORD}\b)[^\s"'\`&;,()[\]]{4,}(?![^\s"'\`&;,)])`,
    'gi',
  ),
  // A quoted literal with a digit in it, as in JSON, YAML or source.
  new RegExp(String.raw`(${SECRET_WORD}["']? ?[:=] ?["'])(?![$<{])(?=[^\s"']{0,200}\d)[^\s"']{6,}(?=["'])`, 'gi'),
  // A line of YAML, a header or a credentials file.
  new RegExp(String.raw`(${SECRET_WORD}(?::| =) )(?=[\w+/=-]{0,200}\d)(?=[\d]{0,200}[a-z])[\w+/=-]{7,}$`, 'gim'),
];

/** Masks known token shapes, passwords in URLs, labelled values, and the values of `env`'s secret-named variables. */
export function maskSecrets(text: string, env: Record<string, string | undefined> = {}): string {
  return maskerFor(env)(text);
}

/** The same, for many texts. */
export function maskerFor(env: Record<string, string | undefined>): (text: string) => string {
  const values = secretValues(env);
  return (text) => {
    let masked = text;
    for (const value of values) masked = withoutClipped(masked.replaceAll(value, MASK), value);
    masked = masked.replace(PRIVATE_KEY, `$1\n${MASK}`);
    for (const shape of TOKEN_SHAPES) masked = masked.replace(shape, MASK);
    for (const labelled of LABELLED_VALUES) masked = masked.replace(labelled, `$1${MASK}`);
    return masked;
  };
}

export function holdsPrivateKey(text: string): boolean {
  return text.search(PRIVATE_KEY) >= 0;
}

/** Text may have been cut short in the middle of a secret before it gets here. */
function withoutClipped(text: string, secret: string): string {
  const opening = secret.slice(0, SHORTEST_CLIPPED_CHARS);
  const withoutEnd = (piece: string): string => {
    for (let at = piece.indexOf(opening, piece.length - secret.length); at >= 0; at = piece.indexOf(opening, at + 1)) {
      if (secret.startsWith(piece.slice(at))) return piece.slice(0, at) + MASK;
    }
    return piece;
  };
  const pieces = text.split('…');
  return pieces.map((piece, i) => (i < pieces.length - 1 ? withoutEnd(piece) : piece)).join('…');
}

/** Longest first, since one may contain another. */
function secretValues(env: Record<string, string | undefined>): string[] {
  return Object.entries(env)
    .filter(
      ([name, value]) =>
        SECRET_NAME.test(name) && !NAMES_A_PLACE.test(name) && !IS_ORDINARY.test(`${name}=${value ?? ''}`),
    )
    .map(([, value = '']) => value.trim())
    .filter((value) => value.length >= SHORTEST_SECRET_CHARS)
    .sort((a, b) => b.length - a.length);
}
