// Lets the editor's chat read a run. No tool can answer, approve or start anything.
import * as vscode from 'vscode';
import type { Summary } from '../core/views/summary';
import type { Environment } from '../system/process';

/** `env` adds the values of its secret-named variables to what is masked. */
export function registerChatTools(
  readRun: (id?: string) => Promise<Summary | undefined>,
  env?: Environment,
): vscode.Disposable {
  const register = (name: string, topic: 'status' | 'findings'): vscode.Disposable =>
    vscode.lm.registerTool(name, {
      prepareInvocation: () => ({ invocationMessage: `Reading the run's ${topic}` }),
      async invoke({ input }) {
        const { answerOn, runIn } = await import('./chat-answers');
        const texts = answerOn(topic, await readRun(runIn(input)), env);
        return new vscode.LanguageModelToolResult(texts.map((text) => new vscode.LanguageModelTextPart(text)));
      },
    });
  return vscode.Disposable.from(register('belay_status', 'status'), register('belay_findings', 'findings'));
}
