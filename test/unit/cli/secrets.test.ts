import assert from 'node:assert/strict';
import { isNamedLikeSecret } from '../../../src/core/base/file-names';
import { maskSecrets } from '../../../src/core/base/secrets';

describe('what looks like a secret', () => {
  it('is not an ordinary assignment', () => {
    const code = [
      'SORT_KEY=created_at',
      'CACHE_KEY=v2',
      'SETTINGS_KEY="app.settings"',
      'FIRST_PASS=true',
      'USE_TOKEN=0',
      '--use-token=false',
    ];
    for (const line of code) assert.equal(maskSecrets(line), line);
    assert.equal(maskSecrets('order by created_at', { SORT_KEY: 'created_at' }), 'order by created_at');
  });

  it('is still a key or a password, whatever its words', () => {
    for (const name of ['API_KEY', 'SECRET_KEY', 'DB_PASSWORD', 'DB_PASS'])
      assert.equal(maskSecrets(`${name}=change_me`), `${name}=[masked]`);
    assert.equal(maskSecrets('MAPS_KEY=k3y_9f8e7d'), 'MAPS_KEY=[masked]');
  });

  it('is a file of settings or a key, and not its example or the code that reads it', () => {
    const secrets = [
      '.env',
      'api/.env.local',
      'prod.env',
      'id_ed25519',
      'tls/server.key',
      'privkey.pem',
      'credentials.json',
    ];
    const others = [
      '.env.example',
      '.env.sample',
      '.envrc',
      'src/env.ts',
      '.env.d.ts',
      'id_rsa.pub',
      'cert.pem',
      'keys.ts',
      'secrets.py',
    ];
    assert.deepEqual([...secrets, ...others].filter(isNamedLikeSecret), secrets);
  });
});
