// Preloaded into each of MiniStack's Lambda processes, which would otherwise share one /tmp.
const { mkdtempSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');

process.env.TMPDIR = mkdtempSync(join(tmpdir(), 'lambda-'));
// The tests tell from a request's user agent which function made it.
process.env.AWS_SDK_UA_APP_ID = process.env.AWS_LAMBDA_FUNCTION_NAME.split('-').at(-1);
