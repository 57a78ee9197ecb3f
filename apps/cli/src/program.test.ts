import { expect, test } from 'vitest';
import { createProgram } from './program.js';

const commandsOf = (command, words) => [
  [words, command],
  ...command.commands.flatMap((child) => commandsOf(child, `${words} ${child.name()}`)),
];

/** These print no result: one logs, and the other's output belongs to the protocol. */
const SERVERS = ['skillog serve', 'skillog mcp'];

test.each(commandsOf(createProgram(), 'skillog'))(
  '%s has help with an example, and --json if it prints a result',
  (words, command) => {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    expect(help).toMatch(new RegExp(`Examples?:\n  ${words}`));
    const takesJson = command.options.some(({ long }) => long === '--json');
    expect(takesJson).toBe(command.commands.length === 0 && !SERVERS.includes(words));
  },
);
