// A `command` agent that follows the script in the folder that it is given. `Step` in world.ts describes a step.
import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { json } from 'node:stream/consumers';

const [folder, agent] = process.argv.slice(2);
const logFile = path.join(folder, 'calls.jsonl');
const log = (entry) => fs.appendFileSync(logFile, `${JSON.stringify({ ...entry, at: Date.now() })}\n`);

/** The most specific key of the script wins. Each call takes that key's next step, and the last step repeats. */
function chooseStep({ role, task, lens, step }) {
  const script = JSON.parse(fs.readFileSync(path.join(folder, 'script.json'), 'utf8'));
  const key = [task, lens, step, `@${agent}`].map((part) => `${role}:${part}`).find((name) => name in script) ?? role;
  if (!script[key]) throw new Error(`The script has no steps for ${role}`);
  const opening = `{"event":"start","key":${JSON.stringify(key)},`;
  const entries = fs.readFileSync(logFile, 'utf8').split('\n');
  const number = entries.filter((entry) => entry.startsWith(opening)).length + 1;
  const chosen = script[key][number - 1] ?? script[key].at(-1);
  return { key, number, step: JSON.parse(JSON.stringify(chosen).replaceAll('{n}', number)) };
}

function act({ run, write = {}, remove = [], stray }) {
  if (run) execFileSync(run[0], run.slice(1), { stdio: 'ignore' });
  for (const [file, content] of Object.entries(write)) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  }
  for (const file of remove) fs.rmSync(file, { recursive: true, force: true });
  if (stray) {
    const stubborn = 'process.on("SIGTERM", () => {}); setTimeout(() => {}, 120000)';
    const child = spawn(process.execPath, ['-e', stubborn], { detached: true, stdio: 'ignore' });
    child.unref();
    log({ event: 'stray', pid: child.pid });
  }
}

/** Also gives up once the world is removed, so that a failed test leaves no process behind. */
function released(name) {
  const gates = path.join(folder, 'gates');
  return new Promise((resolve) => {
    const watcher = fs.watch(gates, look);
    function look() {
      if (!fs.existsSync(gates)) process.exit(1);
      if (!fs.existsSync(path.join(gates, name))) return;
      watcher.close();
      resolve();
    }
    look();
  });
}

/** Fills in what the request obliges a reply to say. What the step spells out is left as it is. */
function replyTo(request, step, number) {
  const each = (more) => request.findings.map((id) => ({ id, ...more }));
  const responses = each({ response: step.respond ?? 'fixed', note: 'See the change.' });
  if (request.role === 'worker') return { responses, ...step.reply };
  const draft = () => {
    const sections = request.rows.map((row) => ({ row, text: `Draft ${number} on ${row}.` }));
    return { sections, fixes: each({ change: 'Applied the correction.', row: 'evidence' }) };
  };
  if (request.step === 'dispose') {
    const dispositions = each({ disposition: step.disposition ?? 'accepted', reason: 'Considered.' });
    return { dispositions, ...step.reply, step: 'dispose', ...(step.revise ? draft() : { contract: undefined }) };
  }
  if (request.step === 'draft') return { step: 'draft', ...draft(), responses, ...step.reply };
  return { prior: step.confirm && each({ state: step.confirm, evidence: 'Read the current code.' }), ...step.reply };
}

function faultOf({ retryInMs, ...error }) {
  return retryInMs ? { ...error, retry_at: new Date(Date.now() + retryInMs).toISOString() } : error;
}

const request = await json(process.stdin);
const { key, number, step } = chooseStep(request);
log({ event: 'start', key, agent, pid: process.pid, cwd: process.cwd(), ...request, schema: undefined });

act(step);
if (step.print) console.log(step.print === 'prompt' ? request.prompt : step.print);
if (step.hold) {
  log({ event: 'held', key, hold: step.hold, pid: process.pid });
  await released(step.hold);
}
log({ event: 'end', key, pid: process.pid });

if (step.exit !== undefined) process.exitCode = step.exit;
else if (step.error) console.log(JSON.stringify({ error: faultOf(step.error) }));
else console.log(JSON.stringify({ reply: replyTo(request, step, number), usage: step.usage }));
