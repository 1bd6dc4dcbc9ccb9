// What a file's name alone says about it.

const LOCK_FILE = /(\.lockb?|\.lockfile|[-.]lock\.(json|yaml)|shrinkwrap\.json|go\.sum)$/;
const SECRET_FILE =
  /^(\.env(\..+)?|.+\.env|id_(rsa|dsa|ecdsa|ed25519)|[._]netrc|\.pgpass|\.pypirc|\.git-credentials|credentials(\.json)?|secrets?\.(json|ya?ml|toml)|.*key.*\.pem|.+\.(key|p12|pfx|jks|keystore|ppk))$/i;
const SPECIMEN = /\b(example|sample|template|dist|defaults?|schema)\b|\.env\.(d\.)?[cm]?[jt]s$/i;

export function isLockFile(path: string): boolean {
  return LOCK_FILE.test(path);
}

/** Such as `.env` or a private key, and not `.env.example`. */
export function isNamedLikeSecret(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return SECRET_FILE.test(name) && !SPECIMEN.test(name);
}
