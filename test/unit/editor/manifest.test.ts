// The manifest against the source. That each command is really registered is tested in the extension host.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import manifest from '../../../package.json';
import { ACTIONS } from '../../../src/core/views/summary';
import { PROJECT_ROOT } from '../../support/scratch';

const { contributes, capabilities, activationEvents } = manifest;
const commands = contributes.commands.map(({ command }) => command);
const views = Object.values(contributes.views).flatMap((container) => container.map(({ id }) => id));
const settings = Object.entries(contributes.configuration.properties);
const menuItems = Object.values(contributes.menus).flat();
const conditions = [...menuItems, ...contributes.viewsWelcome].flatMap((item) => ('when' in item ? item.when : []));

const read = (file: string): string => fs.readFileSync(path.join(PROJECT_ROOT, file), 'utf8');
const editorFiles = fs.readdirSync(path.join(PROJECT_ROOT, 'src/editor'), { recursive: true, encoding: 'utf8' });
const source = ['../extension.ts', ...editorFiles.filter((file) => file.endsWith('.ts'))]
  .map((file) => read(path.join('src/editor', file)))
  .join('\n');

function captures(text: string, pattern: RegExp): string[] {
  const found = [...new Set([...text.matchAll(pattern)].map((match) => match[1] ?? ''))];
  assert.notEqual(found.length, 0, `Nothing matches ${pattern}`);
  return found;
}

function allAmong(names: string[], known: string[]): void {
  assert.deepEqual(
    names.filter((name) => !known.includes(name)),
    [],
  );
}

const inSource = (name: string): boolean => source.includes(`'${name}'`);

describe('the manifest', () => {
  const focusCommands = views.map((view) => `${view}.focus`);

  it('lists exactly the commands of the table', () => {
    assert.deepEqual(commands.toSorted(), captures(read('src/editor/commands/table.ts'), /'(belay\.\w+)':/g).sort());
  });

  it('has every name that the source uses', () => {
    const others = [
      ...views,
      ...focusCommands,
      ...settings.map(([name]) => name),
      'belay.status',
      'belay.hasRuns',
      'belay.hasComments',
      'belay.hasQueue',
      'belay.queueIsDriven',
      'belay.noAgent',
    ];
    allAmong(captures(source, /'(belay\.[\w.]+)'/g), [...commands, ...others]);
  });

  it('puts only its own commands in menus, welcome views and the walkthrough', () => {
    const pages = contributes.walkthroughs.flatMap(({ steps }) => steps.map(({ media }) => read(media.markdown)));
    const links = captures(JSON.stringify([contributes, pages]), /[cC]ommand:(belay[\w.]*)/g);
    allAmong([...menuItems.map(({ command }) => command), ...links], [...commands, ...focusCommands]);
  });

  it('shows menus on conditions that the source can make true', () => {
    const all = conditions.join('\n');
    allAmong(captures(all, /belay\.can\.(\w+)/g), ACTIONS);
    allAmong(captures(all, /view == ([\w.]+)/g), views);
    const words = captures(all, /viewItem =~ \/\\b(\w+)/g);
    allAmong(words, [...ACTIONS, ...words.filter(inSource)]);
  });

  it('offers every command somewhere', () => {
    const hidden = contributes.menus.commandPalette
      .filter(({ when }) => when === 'false')
      .map(({ command }) => command);
    const inMenus = menuItems.filter((item) => 'group' in item).map(({ command }) => command);
    allAmong(hidden, [...inMenus, ...captures(source, /click: [^\n]*?'(belay\.\w+)'/g)]);
  });

  it('has views, tools and document schemes that the source provides', () => {
    const schemes = captures(activationEvents.join(' '), /onFileSystem:(\S+)/g);
    const names = [...views, ...contributes.languageModelTools.map(({ name }) => name), ...schemes];
    allAmong(names, names.filter(inSource));
  });

  it('has icons that exist', () => {
    const codicons = captures(read('node_modules/@vscode/codicons/dist/codicon.css'), /\.codicon-([\w-]+):before/g);
    allAmong(captures(JSON.stringify(contributes), /"\$\(([\w-]+)\)"/g), codicons);
    const files = captures(JSON.stringify(manifest), /"(media\/[^"]+)"/g);
    allAmong(
      files,
      files.filter((file) => fs.existsSync(path.join(PROJECT_ROOT, file))),
    );
  });

  it('has settings that are read, described and in the manual', () => {
    for (const [name, { markdownDescription }] of settings) {
      assert.ok(inSource(name.replace('belay.', '')), `${name} is never read`);
      assert.match(markdownDescription, /\w.*\.$/);
      assert.ok(read('docs/editor.md').includes(`\`${name}\``), `${name} is not in the manual`);
    }
  });

  it('lets no workspace name a program', () => {
    const programs = settings.filter(([name]) => /Path$|File$/.test(name));
    assert.deepEqual(
      capabilities.untrustedWorkspaces.restrictedConfigurations,
      programs.map(([name]) => name),
    );
    for (const [name, setting] of programs) assert.equal('scope' in setting && setting.scope, 'machine', name);
  });
});
