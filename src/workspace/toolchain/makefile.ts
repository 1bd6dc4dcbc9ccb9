/** In the order in which make looks for them. */
export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];

interface Rule {
  prerequisites: string[];
  recipe: string[];
}

/** A Makefile's explicit rules by target, with plain variables filled in. Includes and conditions are not followed. */
export function rulesOf(text: string): Map<string, Rule> {
  const rules = new Map<string, Rule>();
  const variables = new Map([['MAKE', 'make']]);
  let current: Rule[] = [];
  for (const raw of text.replace(/\\\r?\n/g, ' ').split(/\r?\n/)) {
    const line = raw.replace(/\$[({](\w+)[)}]/g, (whole, name: string) => variables.get(name) ?? whole);
    const [, name, value = ''] = /^(\w+) *:{0,2}\??= *(.*)/.exec(line) ?? [];
    const [, targets, prerequisites = '', inline = ''] = /^([^\s#:=][^#:=]*)::?([^#;]*)(?:;(.*))?/.exec(line) ?? [];
    if (line.startsWith('\t')) {
      for (const rule of current) rule.recipe.push(line.replace(/^[\s@+-]+/, ''));
    } else if (name !== undefined) {
      variables.set(name, value);
    } else if (targets !== undefined) {
      current = wordsOf(targets).map((target) => {
        const rule = rules.get(target) ?? { prerequisites: [], recipe: [] };
        rule.prerequisites.push(...wordsOf(prerequisites));
        rule.recipe.push(inline);
        rules.set(target, rule);
        return rule;
      });
    }
  }
  return rules;
}

function wordsOf(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}
