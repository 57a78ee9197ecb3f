export { openKafkaLog } from './kafka/log.js';
export type { KafkaOptions } from './kafka/options.js';
export { AppendRefused, LogUnfit, MAX_VALUE_BYTES } from './port.js';
export type { Batch, Log, NewRecord, Reader, Subscription, Topic } from './port.js';
export { lockFolder } from './sqlite/lock.js';
export { openSqliteLog } from './sqlite/log.js';
