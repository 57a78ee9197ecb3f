import { relative } from 'node:path';
import type { Reporter, TestModule } from 'vitest/node';

/** The only project that CI may skip, because not every machine has a Docker engine. */
const OPTIONAL = 'docker';

/** Names every file with skipped tests. With `CI=true`, a skip outside the optional project fails the run. */
export default class SkipReporter implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]) {
    for (const { children, moduleId, project } of modules) {
      // A name filter skips tests on purpose.
      if (project.config.testNamePattern) continue;
      const count = [...children.allTests('skipped')].length;
      if (count === 0) continue;
      const skipped = `${relative(project.config.root, moduleId)} skipped ${count} of its tests`;
      if (project.name === OPTIONAL) {
        console.warn(`${skipped}, which need a Docker engine.`);
      } else if (process.env.CI === 'true') {
        console.error(`${skipped}. With CI=true, that fails the run.`);
        process.exitCode = 1;
      } else {
        console.warn(`${skipped}.`);
      }
    }
  }
}
