import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  plugins: [react()],
  // The server names the base in the page, since it holds the token.
  base: './',
  logLevel: 'warn',
  build: {
    outDir: '../../dist/console',
    emptyOutDir: true,
    license: { fileName: 'LICENSES.md' },
    // A library's "use no memo" is meant for a compiler that is not in use.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
    reportCompressedSize: false,
    // The files only ever travel over loopback.
    chunkSizeWarningLimit: 3000,
  },
});
