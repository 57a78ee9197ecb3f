import { freePort, start } from '../processes.js';
import { pythonWith } from '../venv.js';
import { withConnection } from './connection.js';
import { check, CLIENTS } from './load.js';
import { templateOf } from './workload.js';

const VERSION = '3.10.1';
const API = '/api/2.0/mlflow';
const IS_PROMPT = { key: 'mlflow.prompt.is_prompt', value: 'true' };
const TEXT_TAG = 'mlflow.prompt.text';

/** The job runner has no part in prompts, and its polling would count against MLflow. */
const ENVIRONMENT = { MLFLOW_DISABLE_TELEMETRY: 'true', MLFLOW_SERVER_ENABLE_JOB_EXECUTION: 'false' };

/** MLflow on SQLite with a prompt for each client. Resolves to its two loads. */
export async function startMlflow() {
  const python = pythonWith(`mlflow==${VERSION}`, `mlflow-${VERSION}`);
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const flags = ['--host', '127.0.0.1', '--port', String(port), '--backend-store-uri', 'sqlite:///mlflow.db'];
  const isUp = (output) => output.includes('Application startup complete');
  const { pid } = await start(python, ['-m', 'mlflow', 'server', ...flags, '--workers', '1'], isUp, ENVIRONMENT);

  const prompts = Array.from({ length: CLIENTS }, (_, n) => ({ name: `skill-${n}`, version: 0 }));
  await withConnection(url, async (connection) => {
    for (const prompt of prompts) {
      const { name } = prompt;
      await connection.send('POST', `${API}/registered-models/create`, '', { name, tags: [IS_PROMPT] });
      await createVersion(connection, prompt);
      await connection.send('POST', `${API}/registered-models/alias`, '', { name, alias: 'live', version: '1' });
    }
  });
  let next = 0;
  const server = { url, pids: [pid], warmUp: 100 };
  return {
    fetches: { ...server, clients: 1, request: (connection) => fetchByAlias(connection, prompts[next++ % CLIENTS]) },
    edits: { ...server, request: (connection, client) => createVersion(connection, prompts[client]) },
  };
}

async function createVersion(connection, prompt) {
  const { name } = prompt;
  const tags = [IS_PROMPT, { key: TEXT_TAG, value: templateOf(`${name} (revision ${++prompt.version})`) }];
  const body = { name, source: 'prompt-template', tags };
  const answer = await connection.send('POST', `${API}/model-versions/create`, '', body);
  check(answer.model_version.version === String(prompt.version), answer);
}

async function fetchByAlias(connection, { name }) {
  const answer = await connection.send('GET', `${API}/registered-models/alias?name=${name}&alias=live`, '');
  check(answer.model_version.tags.find(({ key }) => key === TEXT_TAG).value.includes(`${name} (revision 1)`), answer);
}
