export { createLogger, LOG_LEVELS, Logger, type LogLevel } from './logger.js';
export { type Role, ROLES, Telemetry } from './telemetry.js';
