const PURE = '^libs/(api|template|contract|dlp|call|domain|journal|formats|text)/';
const SLASH_GRAMMAR = '^libs/template/src/slash/';
const CAPABILITIES = '^libs/formats/src/capabilities/';
const SERVER_CONFIG = '^libs/server/src/config/';
const CONSOLE = '^apps/console/';
const TEST = '\\.test\\.tsx?$';

const packages = (...names) => `(^|/)node_modules/(${names.join('|')})/`;
const rule = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });

export default {
  forbidden: [
    rule('no-cycles', 'Move what both files need into a third.', {}, { circular: true }),
    rule('resolvable', 'No other rule can judge an import that leads nowhere.', {}, { couldNotResolve: true }),
    rule('source-not-build', 'Import a library as #name.', {}, { path: '^dist/' }),
    rule(
      'apps-stand-alone',
      'Only apps/cli composes the services. Move shared code into a library.',
      { path: '^apps/([^/]+)/', pathNot: '^apps/cli/' },
      { path: '^apps/', pathNot: '^apps/$1/' },
    ),
    rule('libs-below-apps', 'A library knows no app.', { path: '^libs/' }, { path: '^apps/' }),
    rule(
      'pure-libs',
      'A pure library knows no framework, store or server.',
      { path: PURE },
      {
        path: [
          '^libs/(log|login|files|http|auth|limits|search|usage|telemetry|server|client)/',
          packages('@nestjs', '@fastify', 'fastify', 'kafkajs', 'libsql', '@libsql'),
          '^(node:)?sqlite$',
        ],
      },
    ),
    rule(
      'stored-events-stand-alone',
      'Stored schemas are frozen, so they cannot be built from shapes that may change. Spell the shape out.',
      { path: '^libs/domain/src/events\\.ts$' },
      { pathNot: packages('@sinclair/typebox') },
    ),
    rule(
      'kafkajs-in-its-adapter',
      'Use the log port.',
      { pathNot: '^libs/log/src/kafka/' },
      { path: packages('kafkajs') },
    ),
    rule(
      'client-loads-no-server',
      'The client may load the slash grammar, and take types from #api.',
      { path: '^libs/client/' },
      { pathNot: ['^libs/(client|api)/', SLASH_GRAMMAR], dependencyTypesNot: ['core'] },
    ),
    rule(
      'client-takes-only-types',
      'Write "import type" or "export type".',
      { path: '^libs/client/' },
      { path: '^libs/api/', dependencyTypesNot: ['type-only'] },
    ),
    rule(
      'login-runs-in-a-browser',
      'The console loads this library. It may take types from #api.',
      { path: '^libs/login/' },
      { pathNot: ['^libs/login/', packages('openid-client', 'jose')], dependencyTypesNot: ['type-only'] },
    ),
    rule(
      'slash-grammar-stands-alone',
      'The client loads this folder.',
      { path: SLASH_GRAMMAR },
      { pathNot: SLASH_GRAMMAR, dependencyTypesNot: ['type-only'] },
    ),
    rule(
      'config-loads-no-server',
      'Every command loads this folder.',
      { path: SERVER_CONFIG },
      { pathNot: [SERVER_CONFIG, packages('commander'), '^package\\.json$'], dependencyTypesNot: ['core'] },
    ),
    rule(
      'enter-by-index',
      'Export it from the index, and import that as #name.',
      { path: '^((?:apps|libs)/[^/]+)/' },
      {
        path: '^(apps|libs)/',
        pathNot: [
          '^$1/',
          '^[^/]+/[^/]+/src/index\\.ts$',
          `${SLASH_GRAMMAR}index\\.ts$`,
          `${CAPABILITIES}index\\.ts$`,
          '^libs/server/src/(config|store)/index\\.ts$',
        ],
      },
    ),
    rule(
      'declared-dependencies',
      'An installed Skillog has only what package.json lists under "dependencies" or as a peer.',
      { pathNot: CONSOLE },
      { path: '(^|/)node_modules/', dependencyTypesNot: ['npm', 'npm-peer'] },
    ),
    rule(
      'console-on-the-public-api',
      'The console runs in a browser. It may load the client, logins, and the parsers that it shares with the server.',
      { path: `${CONSOLE}src/` },
      { path: '^libs/', pathNot: ['^libs/(client|login|template|text)/', CAPABILITIES] },
    ),
    rule('no-test-code', 'Tests are not shipped.', {}, { path: ['^(test|bench|scripts)/', TEST] }),
  ].map((rule) => ({ ...rule, from: { ...rule.from, pathNot: [rule.from.pathNot ?? [], TEST].flat() } })),
  options: {
    doNotFollow: { path: ['node_modules', '^(dist|test)/'] },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.build.json' },
    // "source" takes each #name to its TypeScript and not to the build.
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['source', 'import', 'node', 'default'] },
  },
};
