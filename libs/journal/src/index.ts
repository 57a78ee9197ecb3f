export type { AuditResult, Verified } from './audit/findings.js';
export { NotAnExport } from './audit/lines.js';
export { type RecordListener, Verifier } from './audit/verifier.js';
export { BackupDecoder, isBackupStart } from './backup-decoder.js';
export { BackupEncoder, type BackupSummary } from './backup-encoder.js';
export { type OrgFault, Survey } from './backup-survey.js';
export { Chain, type ChainEntry, Chains, type ChainSnapshot, hashPrefix, type Head, type Verdict } from './chain.js';
export { CommitDraft, type UnplacedEvent } from './draft.js';
export { encodeGenesis, type Genesis, isInPlace, parseGenesis, partitionOf } from './genesis.js';
export {
  type Commit,
  type CommitRecord,
  encodeRecord,
  erasuresOf,
  firstLineOf,
  FORMAT,
  hashLine,
  type JournalEvent,
  isShallow,
  parseObject,
  parseRecord,
  withoutBodies,
} from './record.js';
