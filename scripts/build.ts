import { chmod, rm } from 'node:fs/promises';
import { build as buildWithVite } from 'vite';
import manifest from '../package.json' with { type: 'json' };
import { buildAws } from './aws/build.ts';
import { buildCli } from './build-cli.ts';
import { buildScriptApi } from './build-script-api.ts';

await rm('dist', { recursive: true, force: true });
await Promise.all([buildCli('dist/cli'), buildAws(), buildScriptApi(), buildWithVite({ root: 'packages/console' })]);
await chmod(manifest.bin.mastic, 0o755);
