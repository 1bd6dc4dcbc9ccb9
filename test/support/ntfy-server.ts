// The real ntfy server on loopback, and what a phone does with it.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import net from 'node:net';
import path from 'node:path';
import { ensureCondaTool } from '../../scripts/install-tools.js';
import { put, scratchFolder } from './scratch';
import { until } from './world';

export const installNtfy = () => path.join(ensureCondaTool('ntfy', '2.21'), 'bin/ntfy');

/** The one user's. Only they may use a topic that begins with "private", but anyone may post an answer to one. */
export const NTFY_TOKEN = `tk_${'a1b2c3'.repeat(5).slice(1)}`;

export async function freePort(): Promise<number> {
  const probe = net.createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address() as net.AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

export async function startNtfy(port?: number) {
  const folder = scratchFolder();
  const address = `127.0.0.1:${port ?? (await freePort())}`;
  const url = `http://${address}`;
  const config = {
    'listen-http': address,
    'base-url': url,
    'auth-file': path.join(folder, 'users.db'),
    'auth-default-access': 'read-write',
    'auth-users': [`owner:$2a$10$${'x'.repeat(53)}:user`],
    'auth-access': ['owner:private*:rw', '*:private*:deny', '*:private*-answers:write'],
    'auth-tokens': [`owner:${NTFY_TOKEN}`],
    'visitor-request-limit-exempt-hosts': '127.0.0.1',
  };
  const file = put(path.join(folder, 'server.yml'), JSON.stringify(config));
  const child = spawn(installNtfy(), ['serve', '--config', file], { env: { HOME: folder }, stdio: 'ignore' });
  const exited = once(child, 'exit');
  process.once('exit', () => child.kill());
  await until(() => {
    assert.equal(child.exitCode, null, 'ntfy did not start');
    return fetch(`${url}/v1/health`).catch(() => null);
  }, 'ntfy to start');
  return { url, phone: (topic?: string) => phoneOn(url, topic), close: () => (child.kill(), exited) };
}

export function phoneOn(url: string, topic = randomBytes(16).toString('hex')) {
  const headers = { Authorization: `Bearer ${NTFY_TOKEN}` };
  const post = async (address: string, init: RequestInit) =>
    assert.ok((await fetch(address, { method: 'POST', ...init })).ok);
  const phone = {
    ntfy: { url, topic },
    /** What Belay has sent. */
    async messages() {
      const text = await (await fetch(`${url}/${topic}/json?poll=1`, { headers })).text();
      const all = text.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
      return all.filter(({ tags }) => tags?.includes('belay'));
    },
    async shown(title: RegExp) {
      let found;
      await until(
        async () => (found = (await phone.messages()).findLast((each) => title.test(each.title))),
        `${title}`,
        150_000,
      );
      return found;
    },
    press({ actions }, label: string) {
      const { url: address, method, body, headers: own } = actions.find((action) => action.label === label);
      return post(address, { method, body, headers: own });
    },
    type: (body: string) => post(`${url}/${topic}`, { body, headers }),
    secretIn: ({ message }): string => /topic:\n(\w+) /.exec(message)[1],
  };
  return phone;
}
