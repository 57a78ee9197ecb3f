import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { defaultClientConditions, defineConfig } from 'vite';

/** Writes `.gz` and `.br` copies of each asset, because the server compresses nothing itself. */
const precompress = {
  name: 'precompress',
  writeBundle({ dir }, bundle) {
    for (const name of Object.keys(bundle).filter((name) => /\.(js|css)$/.test(name))) {
      const file = join(dir, name);
      writeFileSync(`${file}.gz`, gzipSync(readFileSync(file), { level: 9 }));
      writeFileSync(`${file}.br`, brotliCompressSync(readFileSync(file)));
    }
  },
};

export default defineConfig({
  plugins: [precompress],
  resolve: { conditions: ['source', ...defaultClientConditions] },
  server: { proxy: { '/api': 'http://127.0.0.1:7400' } },
  build: {
    outDir: '../../dist/console',
    emptyOutDir: true,
    // These are the first browser versions that support CSS `light-dark()`.
    target: ['chrome123', 'firefox120', 'safari17.5'],
    // The content security policy allows no data: URL.
    assetsInlineLimit: 0,
    license: { fileName: 'licenses.md' },
    reportCompressedSize: false,
    // Our libraries have no side effects, so their server-only exports can be dropped.
    rolldownOptions: { treeshake: { moduleSideEffects: (id) => !/[\\/]libs[\\/]\w+[\\/]src[\\/]|typebox/.test(id) } },
  },
});
