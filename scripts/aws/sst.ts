import { spawnSync } from 'node:child_process';
import { installDeployTools, STACKS, toolScript } from './deploy-tools.ts';

installDeployTools();
const { status } = spawnSync(process.execPath, [toolScript('sst'), ...process.argv.slice(2)], {
  cwd: STACKS,
  stdio: 'inherit',
  env: { SST_TELEMETRY_DISABLED: '1', ...process.env },
});
process.exitCode = status ?? 1;
