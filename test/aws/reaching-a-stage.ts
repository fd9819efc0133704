import { devNull } from 'node:os';
import { describe, expect, it } from 'vitest';
import { startCli } from '../support/cli.ts';
import { externalEndpoint } from './harness/emulator.ts';

export function reachingAStage(open) {
  const tables = (name, env) =>
    startCli(['tables', '--stage', name], {
      env: {
        ...open().env,
        AWS_CONFIG_FILE: devNull,
        AWS_SHARED_CREDENTIALS_FILE: devNull,
        AWS_SDK_UA_APP_ID: 'stranger',
        ...env,
      },
    }).done;

  describe('--stage', () => {
    it('prints no SDK warning', async () => {
      const { code, stderr } = await tables(open().name);
      expect([code, stderr]).toEqual([0, expect.not.stringContaining('Warning')]);
    });

    it.each([
      ['no region', { AWS_REGION: undefined }, 'No AWS region is set. Set AWS_REGION'],
      ['no credentials', { AWS_ACCESS_KEY_ID: undefined }, 'No AWS credentials were found'],
      ['another region', { AWS_REGION: 'eu-west-1' }, 'eu-west-1'],
      ...(externalEndpoint
        ? []
        : [['a wrong key', { AWS_ACCESS_KEY_ID: 'AKIAUNKNOWN' }, 'AWS refused your credentials']]),
    ])('explains %s in one line', async (_, env, message) => {
      const { code, stderr } = await tables(open().name, env);
      expect([code, stderr.trim().split('\n')]).toEqual([1, [expect.stringContaining(message)]]);
    });

    it('refuses a name that no stage can have', async () => {
      expect(await tables('../prod')).toMatchObject({ code: 2, stderr: expect.stringContaining('cannot be a stage') });
    });
  });
}
