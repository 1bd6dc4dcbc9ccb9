// Bundles Belay into dist/. Name bundles to build only those: node scripts/build.js belay supervisor
import { mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { build, transform } from 'esbuild';

const root = path.join(import.meta.dirname, '..');
const dist = path.join(root, 'dist');

const COMMON = { absWorkingDir: root, bundle: true, minify: true, write: false, outdir: dist };
const FOR_NODE = {
  ...COMMON,
  platform: 'node',
  target: 'node20',
  outExtension: { '.js': '.cjs' },
  // jsonc-parser's main entry is a UMD module that cannot be bundled.
  mainFields: ['module', 'main'],
  // Class and function names stay, so that a crash log can be read.
  keepNames: true,
};

/** Keeping a minified name costs a call whenever its function is made, so these keep their names by not losing them. */
const FOR_PROGRAM = { ...FOR_NODE, minify: false, keepNames: false, minifyWhitespace: true, minifySyntax: true };

const outputOf = async (options) => (await build(options)).outputFiles;

/** Each `import * as vscode` would copy the whole API as it loads. This way one module does, and the rest share it. */
const sharedVscode = {
  name: 'shared-vscode',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === 'shared' ? { path, external: true } : { path, namespace: 'shared' },
    );
    onLoad({ filter: /^vscode$/, namespace: 'shared' }, () => ({ contents: "export * from 'vscode'" }));
  },
};

/**
 * Activation is nearly all the loading of code, so what the source imports lazily goes into files of its own. esbuild
 * splits only ES modules, and VS Code wants CommonJS, so each file is converted afterwards.
 */
async function splitExtension() {
  const files = await outputOf({
    ...FOR_NODE,
    entryPoints: { extension: 'src/extension.ts' },
    format: 'esm',
    splitting: true,
    chunkNames: 'extension-[hash]',
    plugins: [sharedVscode],
    // zod looks for a browser, and the extension host logs an error when that global is read.
    define: { navigator: 'undefined' },
  });
  const isCurrent = (name) => files.some((file) => path.basename(file.path) === name);
  const stale = (await readdir(dist)).filter((name) => name.startsWith('extension-') && !isCurrent(name));
  await Promise.all(stale.map((name) => rm(path.join(dist, name), { force: true })));
  const asCommonJs = { format: 'cjs', minify: true, supported: { 'dynamic-import': false } };
  return Promise.all(
    files.map(async (file) => ({ path: file.path, contents: (await transform(file.text, asCommonJs)).code })),
  );
}

const BUNDLES = {
  belay: () =>
    outputOf({ ...FOR_PROGRAM, entryPoints: { belay: 'src/cli/main.ts' }, banner: { js: '#!/usr/bin/env node' } }),
  supervisor: () => outputOf({ ...FOR_PROGRAM, entryPoints: { supervisor: 'src/runtime/supervisor/main.ts' } }),
  extension: splitExtension,
  webview: () =>
    outputOf({ ...COMMON, entryPoints: { webview: 'webview/main.tsx' }, target: 'es2022', loader: { '.ttf': 'file' } }),
};

/** A run in progress may start from these files at any moment, so each is swapped in whole. */
async function install({ path: file, contents }) {
  const partial = path.join(dist, `.${path.basename(file)}.${process.pid}`);
  await writeFile(partial, contents, { mode: file.endsWith('belay.cjs') ? 0o755 : 0o644 });
  await rename(partial, file);
}

await mkdir(dist, { recursive: true });
const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BUNDLES);
await Promise.all(wanted.map(async (name) => Promise.all((await BUNDLES[name]()).map(install))));
