import { type DestinationStream, pino } from 'pino';

export const LOG_LEVELS = ['error', 'warn', 'info', 'silent'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/**
 * The server's log. It is a class so that Nest can inject it by type. Never log a call's
 * parameters.
 */
export abstract class Logger {
  abstract info(fields: object, message: string): void;
  abstract warn(fields: object, message: string): void;
  abstract error(fields: object, message: string): void;
}

/** Writes JSON lines without buffering, so that the last ones survive a crash. */
export function createLogger(level: LogLevel, stream: DestinationStream = process.stderr): Logger {
  const formatters = { level: (label: string) => ({ level: label }) };
  return pino({ level, base: null, timestamp: pino.stdTimeFunctions.isoTime, formatters }, stream);
}
