export { Chain, type Head, type Verdict } from './chain.js';
export { CommitDraft, type UnplacedEvent } from './draft.js';
export { encodeGenesis, type Genesis, parseGenesis, partitionOf } from './genesis.js';
export { cloudEventOf, dataWithText } from './publication.js';
export {
  type Commit,
  type CommitRecord,
  encodeRecord,
  erasuresOf,
  FORMAT,
  hashLine,
  type JournalEvent,
  parseObject,
  parseRecord,
} from './record.js';
