// Every command with its flags. Each loads its code only when it is chosen, so that the others cost no start-up time.
import type { Command } from 'commander';
import { defineAftermath } from './table/aftermath';
import type { Choose } from './table/define';
import { defineDriving } from './table/driving';
import { defineInspection } from './table/inspection';
import { defineQueue } from './table/queue';
import { defineRequests } from './table/requests';
import { defineSetup } from './table/setup';

export function defineCommands(program: Command, choose: Choose): void {
  defineDriving(program.commandsGroup('Start and continue:'), choose);
  defineQueue(program.commandsGroup('Start and continue:'), choose);
  defineRequests(program.commandsGroup('Direct a run:'), choose);
  defineInspection(program.commandsGroup('Look:'), choose);
  defineAftermath(program.commandsGroup('Use the result:'), choose);
  defineSetup(program.commandsGroup('Set up:'), choose);
}
