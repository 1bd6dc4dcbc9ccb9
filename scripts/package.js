// Builds Belay and packs the extension: node scripts/package.js [FILE]
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { execa } from 'execa';

const MAX_BYTES = 3_000_000;
const root = path.join(import.meta.dirname, '..');
const packagePath = path.resolve(process.argv[2] ?? path.join(root, 'belay.vsix'));

const build = await execa(process.execPath, ['scripts/build.js'], { cwd: root, stdio: 'inherit', reject: false });
if (build.failed) process.exit(1);

await createVSIX({
  cwd: root,
  packagePath,
  // Every library is bundled.
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});

const { size } = await stat(packagePath);
if (size > MAX_BYTES) {
  console.error(`${packagePath} has ${size} bytes, and the limit is ${MAX_BYTES}. See what .vscodeignore lets in.`);
  process.exitCode = 1;
}
