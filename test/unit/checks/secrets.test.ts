import assert from 'node:assert/strict';
import { maskSecrets } from '../../../src/core/base/secrets';

// Put together here, so that no scanner takes this file for a leak.
const BODY = 'A1b2C3d4'.repeat(5);

describe('masking credentials', () => {
  const masked: [text: string, secret: string][] = [
    ...['sk-ant-api03-', 'sk-proj-', 'sk_live_', 'ghp_', 'github_pat_', 'glpat-', 'xoxb-', 'npm_', 'AIza'].map(
      (prefix): [string, string] => ['got % back', prefix + BODY],
    ),
    ['id %.', `AKIA${'A1B2'.repeat(4)}`],
    ['cookie %;', `eyJ${BODY}.eyJ${BODY}.${BODY}`],
    ['postgres://app:%@db:5432/main', 'p@ss:word'],
    ['redis://:%@cache', 'hunter2'],
    ['Authorization: Basic %', 'dXNlcjpwYXNz'],
    ['DB_PASSWORD=% npm test', 'hunter'],
    ['export STRIPE_KEY="%"', 'abc'],
    ['+AWS_SECRET_ACCESS_KEY=%', 'wJal/K7MD+ENG'],
    ['curl --token=% https://a.test', 'abcdef'],
    ['/v1?api_key=%&page=2', 'abc123'],
    ['{"password": "%"}', 'hunter2'],
    [`const apiKey = '%';`, 'abc123def'],
    ['  client_secret: %', 'abc123def'],
    ['-----BEGIN RSA PRIVATE KEY-----\n%\n-----END RSA PRIVATE KEY-----', `${BODY}\n${BODY}\nAb==`],
  ];
  for (const [text, secret] of masked) {
    it(`masks ${text.replace('%', secret.slice(0, 12)).split('\n')[0]}`, () => {
      const once = maskSecrets(text.replace('%', secret));
      assert.equal(once, text.replace('%', '[masked]'));
      assert.equal(maskSecrets(once), once);
    });
  }

  for (const text of [
    'const token = await getToken();',
    'login(user=user, password=password)',
    'connect(token=settings.value, secret=load())',
    'if (TOKEN===other) max_tokens=5000',
    'API_KEY=$API_KEY SECRET=${SECRET} TOKEN=<yours>',
    'const API_KEY=process.env.API_KEY;',
    `{ token: 'identifier', password: string }`,
    'http://localhost:3000/@scope/name and git@example.com:a/b.git',
    'task-list-with-a-very-long-name-1 sk-learn-is-a-library-for-learning',
    'tree 4b825dc642cb6eb9a060e54bf8d69288fbee4904',
  ]) {
    it(`leaves ${text}`, () => assert.equal(maskSecrets(text), text));
  }

  it('masks the start of such a value where the text was cut short', () => {
    const env = { MY_PASSWORD: 'hunter-hunter-two' };
    assert.equal(maskSecrets('It is hunter-hunter-t… or a hunt for…', env), 'It is [masked]… or a hunt for…');
  });

  it('masks the values of variables that are named as secrets, wherever they occur', () => {
    const env = {
      MY_TOKEN: 'plain words',
      DB_PASS: 'plain words, longer',
      USE_TOKEN: 'true',
      PWD: '/home/someone',
      TOKEN_FILE: '/etc/token-a',
    };
    assert.equal(
      maskSecrets('plain words, longer: plain words is true in /home/someone /etc/token-a', env),
      '[masked]: [masked] is true in /home/someone /etc/token-a',
    );
  });
});
