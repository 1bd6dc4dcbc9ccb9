import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { readTextFile } from '../../../src/formats/text-file';
import { put, scratchFolder } from '../../support/scratch';
import { SAVED_AS } from './samples';

describe('reading a text file', () => {
  const folder = scratchFolder();
  const saved = (content: string | Uint8Array): string => put(path.join(folder, 'file'), content);

  for (const [name, save] of Object.entries(SAVED_AS)) {
    it(`reads ${name}`, async () => {
      const text = '# Café\n\n- [ ] Größe für 5 €\n';
      assert.equal(await readTextFile(saved(save(text))), text);
    });
  }

  it('reads a replacement character that sound UTF-8 holds', async () => {
    assert.equal(await readTextFile(saved('It prints \ufffd')), 'It prints \ufffd');
  });

  function pipe(): string {
    execFileSync('mkfifo', [path.join(folder, 'pipe')]);
    return path.join(folder, 'pipe');
  }

  const REFUSED: [string, () => string, RegExp][] = [
    ['a missing file', () => path.join(folder, 'none'), /none does not exist/],
    ['a folder', () => folder, /is a folder/],
    ['a pipe, without waiting on it', pipe, /is a pipe/],
    ['an image', () => saved(Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex')), /binary/],
    ['a file of zeros', () => saved(Buffer.alloc(64)), /binary/],
    ['Russian in Windows-1251', () => saved(Buffer.from('cff0e8e2e5f20a', 'hex')), /Save it as UTF-8/],
    ['UTF-8 with a stray byte', () => saved(Buffer.concat([Buffer.from('é '), Buffer.of(0xe9)])), /Save it as UTF-8/],
    [
      'Polish in Windows-1250, by its line',
      () => saved(Buffer.from('Dodaj\r\nilo\x9c\xe6', 'latin1')),
      /line 2.*Save it as UTF-8/,
    ],
    ['French in Windows-1252', () => saved(Buffer.from('Café', 'latin1')), /Save it as UTF-8/],
    ['UTF-16 without its mark', () => saved(Buffer.from('Add it', 'utf16le')), /Save it as UTF-8/],
    ['one byte over 5 MB', () => saved('a'.repeat(5 * 1024 * 1024 + 1)), /limit of 5 MB/],
  ];
  for (const [name, make, message] of REFUSED) {
    it(`refuses ${name}`, () => assert.rejects(readTextFile(make()), { name: 'UserError', message }));
  }

  it('names a smaller limit too', () => assert.rejects(readTextFile(saved('a'.repeat(2049)), 2048), /limit of 2 KB/));
});
