import { chmod, rm } from 'node:fs/promises';
import manifest from '../package.json' with { type: 'json' };
import { buildAws } from './aws/build.ts';
import { buildCli } from './build-cli.ts';
import { buildScriptApi } from './build-script-api.ts';

await rm('dist', { recursive: true, force: true });
await Promise.all([buildCli('dist/cli'), buildAws(), buildScriptApi()]);
await chmod(manifest.bin.mastic, 0o755);
