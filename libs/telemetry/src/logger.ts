import { type DestinationStream, pino } from 'pino';

export const LOG_LEVELS = ['error', 'warn', 'info', 'silent'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** A class, so that Nest can inject it by type. Nothing that a caller sent as a parameter may be passed to it. */
export abstract class Logger {
  abstract info(fields: object, message: string): void;
  abstract warn(fields: object, message: string): void;
  abstract error(fields: object, message: string): void;
}

/** JSON lines on standard error, written at once so that the last ones survive a crash. */
export function createLogger(level: LogLevel, stream: DestinationStream = process.stderr): Logger {
  const formatters = { level: (label: string) => ({ level: label }) };
  return pino({ level, base: null, timestamp: pino.stdTimeFunctions.isoTime, formatters }, stream);
}
