// The entry point of a masking thread. It loads no framework, so that it starts quickly.
import { isDeepStrictEqual } from 'node:util';
import { workerData } from 'piscina';
import { type DlpPolicy, type ErrorCode, type ProblemExtensions, Refusal } from '#api';
import { REQUEST_LIMITS, Sealer } from '#dlp';
import { type Job, type JobName, type JobResult, runJob } from './jobs.js';

const MAX_INTERNED_POLICIES = 4;

export interface WorkerData {
  sealKeys: Uint8Array[];
}

/**
 * An error loses its class and its own fields on the way between threads, so a refusal travels as
 * data.
 */
export type WorkerResult<N extends JobName> =
  JobResult<N> | { refusal: { code: ErrorCode; detail: string; extensions: ProblemExtensions } };

const sealer = new Sealer((workerData as WorkerData).sealKeys);

/**
 * Recent policies, newest first. Compiled policies are cached by object identity, but every job
 * brings its own copy, so equal copies are replaced with the first.
 */
let policies: DlpPolicy[] = [];

function intern(policy: DlpPolicy): DlpPolicy {
  const kept = policies.find((each) => isDeepStrictEqual(each, policy)) ?? policy;
  policies = [kept, ...policies.filter((each) => each !== kept)].slice(0, MAX_INTERNED_POLICIES);
  return kept;
}

export default function work(job: Job): WorkerResult<JobName> {
  const { policy } = job.context;
  try {
    return runJob({ ...job, context: { ...job.context, policy: policy && intern(policy) } }, sealer, REQUEST_LIMITS);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { refusal: { code: error.code, detail: error.message, extensions: error.extensions } };
  }
}
