import { type Problem, SkillogConnectionError, SkillogError } from '#client';
import type { Caller, Connection } from './connection.js';
import { Failure, located, shellWord } from '../terminal/output.js';

const DELETABLE_SHOWN = 10;
const OPERATOR_ONLY =
  "This command needs the operator's key, which the server was started with: set SKILLOG_OPERATOR_KEY.";

/** Turns an error of the client into a message that says what to do next. */
export function explain(error: SkillogError | SkillogConnectionError, connection: Connection, caller: Caller): Failure {
  const failure =
    error instanceof SkillogError ? refused(error.problem, connection, caller) : unanswered(error, connection);
  if (error instanceof SkillogError && /service key|On-Behalf-Of/i.test(error.message)) {
    failure.advice.push('With a service key, `run` and the skill commands take --on-behalf-of USER.');
  }
  if (error.pendingKey) failure.advice.push('The change may have been made all the same: look before you repeat it.');
  return failure;
}

function unanswered({ code, message }: SkillogConnectionError, { urlSource }: Connection): Failure {
  const advice = {
    unreachable: 'Is the server running? Start one with `skillog serve`, or set SKILLOG_URL to where it is.',
    unexpected_answer: "Set SKILLOG_URL to the server's own address, without /api.",
    lost: 'Check that the server is running, then try again.',
    timeout: 'Check that the server is running, then try again.',
  };
  return new Failure(message, `The address is from ${urlSource}.`, advice[code]);
}

function refused(problem: Problem, connection: Connection, caller: Caller): Failure {
  const { code, detail, errors = [], deletable = [] } = problem;
  const faults = errors.filter(({ message }) => message !== detail).map(located);
  if (faults.length > 0) {
    // A detail that only strings the faults together would say everything twice.
    const heading = detail === faults.join('; ') ? `The server refused this (${code}):` : detail;
    const declare = code === 'undeclared_placeholder' ? ['Declare each placeholder in a new --schema.'] : [];
    return new Failure(heading, ...faults.map((fault) => `  ${fault}`), ...declare);
  }
  switch (code) {
    case 'unauthenticated':
    case 'forbidden':
      return new Failure(detail, ...keyAdvice(problem, connection, caller));
    case 'quota_exceeded':
      return new Failure(detail, ...deletions(deletable));
    default:
      return new Failure(detail);
  }
}

function keyAdvice({ code }: Problem, { url, key, keySource }: Connection, caller: Caller): string[] {
  const isLogin = typeof key === 'function';
  const source = `The ${isLogin ? 'token' : 'key'} is from ${keySource}.`;
  if (caller === 'operator') return [source, OPERATOR_ONLY];
  if (code !== 'unauthenticated') return [source];
  const remedy = isLogin ? 'Sign in again' : 'Get a new key, or use your company login in its place';
  return [source, `${remedy}: skillog login ${shellWord(url)}`];
}

function deletions(skills: { id: string; slug: string }[]): string[] {
  if (skills.length === 0) return [];
  const commands = skills.slice(0, DELETABLE_SHOWN).map(({ id, slug }) => `  skillog delete ${id}  # /${slug}`);
  const more = skills.length - commands.length;
  return ['Skills of yours that can be deleted:', ...commands, ...(more > 0 ? [`  and ${more} more`] : [])];
}
