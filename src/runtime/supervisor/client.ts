// The driver's side of the supervisor.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import type { Host } from '../../system/host';
import { withoutHostVariables } from '../../system/host-variables';
import type { Child, Environment, Launch, ProcessSpec } from '../../system/process';
import { withoutGitLocation } from '../../workspace/git/git';
import { endTree, MARKS_VARIABLE } from './process-tree';
import { type LaunchOrder, neverStarted, type Notice, type Order } from './protocol';
import { remoteChild, type RemoteChild } from './remote-child';

/** The supervisor keeps nothing for long, so frequent collections cost it little. */
const SMALL_HEAP = '--max-semi-space-size=2';

export interface Supervisor {
  launch: Launch;
  /** Resolves once every child and the supervisor itself are gone. */
  close(): Promise<void>;
}

interface Connection {
  launch(order: LaunchOrder, signal: AbortSignal): Child;
  isAlive(): boolean;
  close(): Promise<void>;
}

export function startSupervisor(host: Host, extraEnv: Environment): Supervisor {
  const inherited = withoutHostVariables(withoutGitLocation(host.env));
  let connection = connect(host);
  const connections = [connection];
  let closed = false;

  return {
    launch(spec) {
      if (closed || spec.signal.aborted) return refusedChild();
      if (!connection.isAlive()) connections.push((connection = connect(host)));
      return connection.launch(launchOrder(spec, { ...inherited, ...extraEnv }), spec.signal);
    },
    async close() {
      closed = true;
      await Promise.all(connections.map((each) => each.close()));
    },
  };
}

function launchOrder({ command, cwd, env }: ProcessSpec, base: Environment): LaunchOrder {
  const mark = randomUUID();
  const marks = [base[MARKS_VARIABLE], mark].filter(Boolean).join(',');
  return { type: 'launch', mark, command, cwd, env: { ...base, PWD: cwd, ...env, [MARKS_VARIABLE]: marks } };
}

function refusedChild(): Child {
  const remote = remoteChild('', () => undefined);
  remote.hear({ type: 'exited', mark: '', exit: neverStarted('it was stopped before it started') });
  return remote.child;
}

function connect(host: Host): Connection {
  const children = new Map<string, RemoteChild>();
  const subprocess = spawn(process.execPath, [SMALL_HEAP, path.join(host.installDir, 'dist', 'supervisor.cjs')], {
    // It must hold no folder open that somebody may want to remove.
    cwd: path.parse(process.execPath).root,
    env: { ...host.env, ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: undefined },
    stdio: ['pipe', 'ignore', 'ignore', 'ipc'],
    windowsHide: true,
    // Outside the driver's process group, it survives whatever is sent to that group, and can clear up afterwards.
    detached: true,
  });
  const send = (order: Order): void => {
    if (subprocess.connected) subprocess.send(order, () => undefined);
  };
  const hear = (notice: Notice): void => {
    children.get(notice.mark)?.hear(notice);
    if (notice.type === 'exited') children.delete(notice.mark);
  };
  subprocess.on('message', hear);

  let alive = true;
  // A supervisor that was killed leaves its children to the driver.
  const gone = new Promise((resolve) => subprocess.on('close', resolve).on('error', resolve)).then(async () => {
    alive = false;
    await Promise.all(
      [...children.values()].map(async ({ tree }) => {
        await endTree(tree);
        hear({ type: 'exited', mark: tree.mark, exit: { code: null, signal: 'SIGKILL', startFailure: null } });
      }),
    );
  });

  return {
    isAlive: () => alive && subprocess.connected,
    launch(order, signal) {
      const remote = remoteChild(order.mark, send);
      const end = (): void => send({ type: 'end', mark: order.mark });
      children.set(order.mark, remote);
      send(order);
      signal.addEventListener('abort', end);
      void remote.child.exited.then(() => signal.removeEventListener('abort', end));
      return remote.child;
    },
    close() {
      subprocess.stdin?.on('error', () => undefined).end();
      return gone;
    },
  };
}
