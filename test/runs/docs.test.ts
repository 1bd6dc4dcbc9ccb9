// The manual stays true: its commands run, its links lead somewhere, and the messages that it explains exist.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { Command } from 'commander';
import { parseArgsStringToArgv } from 'string-argv';
import manifest from '../../package.json';
import { defineCommands } from '../../src/cli/command-table';
import { parseCommandLine } from '../../src/cli/program';
import { anchorsIn, codeSpans, linksIn, nodesIn, page, PAGES, shellLines, tableRows } from '../support/manual';
import { finishRun, manualWorld, NEED_A_SERVICE, PLACEHOLDERS, SCENES } from '../support/manual-scenes';
import { PROJECT_ROOT } from '../support/scratch';
import type { World } from '../support/world';

const lines = PAGES.map(page).flatMap(shellLines);
const spans = PAGES.map(page).flatMap(codeSpans);
const exists = (file: string): boolean => fs.existsSync(path.join(PROJECT_ROOT, file));

/** Through a shell, so that quotes and redirections are tried as they are shown. */
function type(w: World, line: string): { status: number | null; output: string } {
  const latestRun = (): string => fs.readdirSync(w.runDir('')).sort().at(-1) ?? '';
  const filled = Object.entries(PLACEHOLDERS)
    .reduce((text, [name, value]) => text.replace(new RegExp(`\\b${name}\\b…?`), value), line)
    .replace(/\bRUN\b/, latestRun);
  const options = { cwd: w.root, env: w.env, encoding: 'utf8', timeout: 120_000 } as const;
  const { status, stdout, stderr } = spawnSync('/bin/sh', ['-c', filled], options);
  return { status, output: stdout + stderr };
}

describe("the manual's commands", () => {
  it('each have a scene, and no scene has any other', () => {
    // Building, testing and installing are what the other layers do. In running text, a command's bare name or a
    // synopsis with optional parts is nothing to type.
    const shown = new Set([
      ...lines.filter((line) => !/^(npm|code) /.test(line)),
      ...spans.filter((span) => /^belay \w+ [^[]+$/.test(span)),
    ]);
    const staged = new Set([...SCENES.flatMap(({ commands }) => commands.map(([line]) => line)), ...NEED_A_SERVICE]);
    assert.deepEqual([...staged].sort(), [...shown].sort(), 'Update test/support/manual-scenes.ts');
  });

  it('parse, where they need a service to run', () => {
    for (const line of NEED_A_SERVICE)
      assert.doesNotThrow(() => parseCommandLine(parseArgsStringToArgv(line).slice(1)), line);
  });

  it('use no single quotes, which cmd.exe does not read', () => {
    const quoted = [...lines, ...spans].filter((text) => /^(belay|--[a-z-]+) (.* )?'/.test(text));
    assert.deepEqual(quoted, []);
  });

  for (const scene of SCENES) {
    it(`work in ${scene.name}`, async function () {
      this.timeout(300_000);
      const w = manualWorld();
      await scene.stage?.(w);
      for (const [line, exit, prints] of scene.commands) {
        const { status, output } = type(w, line);
        assert.equal(status, exit, `${line}\n${output}`);
        assert.match(output, prints, `${line}\n${output}`);
      }
    });
  }

  it('name only subcommands and flags that exist', () => {
    const program = new Command('belay');
    defineCommands(program, () => undefined);
    const wrong = spans.filter((span) => {
      const name = /^belay (?!help)(\w+)/.exec(span)?.[1];
      const command = program.commands.find((each) => each.name() === name);
      const flags = command && [command, ...command.commands].flatMap(({ options }) => options.map(({ long }) => long));
      const named = span.match(/--(?!json)[a-z-]+(?![a-z…-])/g) ?? [];
      return name !== undefined && !(flags && named.every((flag) => flags.includes(flag)));
    });
    assert.deepEqual(wrong, []);
  });

  it('name only npm scripts that exist', () => {
    const scripts = [...lines, ...spans].flatMap((text) => /^npm (?:run |(?=start|test))(\S+)/.exec(text)?.[1] ?? []);
    assert.ok(scripts.length > 0);
    assert.deepEqual(
      scripts.filter((script) => !(script in manifest.scripts)),
      [],
    );
  });
});

describe("the manual's JSON", () => {
  it('has every field of the status and of the report', async () => {
    const w = manualWorld();
    await finishRun(w);
    const named = tableRows(page('docs/command-line.md')).flatMap(([first = []]) => first);
    const { json: report } = await w.belay('report');
    assert.ok('proof' in report);
    assert.deepEqual(
      Object.keys(report).filter((field) => !named.includes(field)),
      [],
    );
  });
});

describe("the manual's references", () => {
  function leadsSomewhere(from: string, link: string): boolean {
    const [file, anchor] = link.split('#');
    const target = file ? path.posix.join(path.posix.dirname(from), file) : from;
    return exists(target) && (anchor === undefined || anchorsIn(page(target)).includes(anchor));
  }

  it('lead to files and headings that exist', () => {
    const broken = PAGES.flatMap((from) =>
      linksIn(page(from))
        .filter((link) => !link.startsWith('https://') && !leadsSomewhere(from, link))
        .map((link) => `${from}: ${link}`),
    );
    assert.deepEqual(broken, []);
  });

  it("include every page in the README's table", () => {
    const listed = nodesIn(page('README.md'), 'table').flatMap(linksIn);
    assert.deepEqual(
      PAGES.filter((file) => file !== 'README.md' && !listed.includes(file)),
      [],
    );
  });

  it('name only source files that exist', () => {
    const named = ['architecture', 'extending']
      .flatMap((name) => codeSpans(page(`docs/${name}.md`)))
      .filter((span) => /^(?!refs)[\w-]+\/[\w/-]+(\.ts|\/)$/.test(span));
    assert.ok(named.length > 0);
    assert.deepEqual(
      named.filter((file) => ![file, `src/${file}`, `src/core/${file}`].some(exists)),
      [],
    );
  });
});

describe('the troubleshooting page', () => {
  it('quotes only messages that are in the source', () => {
    const source = fs
      .readdirSync(path.join(PROJECT_ROOT, 'src'), { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith('.ts'))
      .flatMap((file) => fs.readFileSync(path.join(PROJECT_ROOT, 'src', file), 'utf8').split('\n'))
      .filter((line) => !/^\s*(\/\/|\/?\*)/.test(line));
    const messages = tableRows(page('docs/troubleshooting.md')).flatMap(([first = []]) => first);
    const occurs = (message: string): boolean =>
      source.some((line) => message.split('…').every((part) => line.includes(part.trim())));
    assert.ok(messages.length > 0);
    assert.deepEqual(
      messages.filter((message) => !occurs(message)),
      [],
    );
  });
});
