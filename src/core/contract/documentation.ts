// Which scopes hold only what people read. The guard keeps a task within its scope, so no check need prove it.

const PROSE = /\.(?:md|mdx|markdown|rst|adoc)$/i;
const NAMED_PROSE =
  /(?:^|\/)(?:readme|changelog|changes|history|news|contributing|licen[cs]e|notice|authors)(?:\.txt|\.?\*)?$/i;
/** The folder itself, all that it holds, or its text and pictures. A glob that asks for its code is not among them. */
const DOCS_FOLDER = /(?:^|\/)(?:docs?|documentation)(?:\/[^.]*|\/.*\.(?:txt|png|jpe?g|gif|svg))?$/i;
/** Among source, `history` and `docs` are the names of modules. */
const SOURCE_FOLDER = /(?:^|\/)(?:src|lib|app)\//;
const ALTERNATIVES = /\{([^{}]*)\}/;

/** An empty scope is the whole repository, and so is one that only excludes. */
export function isDocumentation(scope: readonly string[]): boolean {
  const included = scope.filter((glob) => !glob.startsWith('!'));
  return included.length > 0 && included.every(holdsOnlyDocumentation);
}

function holdsOnlyDocumentation(glob: string): boolean {
  const choices = ALTERNATIVES.exec(glob)?.[1]?.split(',') ?? [''];
  return choices
    .map((choice) => glob.replace(ALTERNATIVES, () => choice))
    .every(
      (each) => PROSE.test(each) || (!SOURCE_FOLDER.test(each) && (NAMED_PROSE.test(each) || DOCS_FOLDER.test(each))),
    );
}
