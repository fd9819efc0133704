import { deployToEmulator } from './deploy-to-emulator.ts';
import { startMiniStack } from './ministack.ts';
import { freePort, tryPort } from './server-process.ts';

const STAGE = 'local';

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
const port = await tryPort(4566).catch(freePort);
const { endpoint, stop } = await startMiniStack({ name: 'local-aws', port });
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop().then(() => process.exit(0)));

console.error(`MiniStack is at ${endpoint}. Deploying stage ${STAGE} with SST…`);
const { Bucket } = await deployToEmulator(endpoint, STAGE).catch(async (error) => {
  await stop();
  throw error;
});

const keys = 'AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test AWS_REGION=us-east-1';
console.log(`
The stack is up on the emulator. In another terminal, drop a file:

  printf 'id,item\\n1,tea\\n2,jam\\n' | ${keys} aws s3 cp - s3://${Bucket}/landing/orders/first.csv --endpoint-url ${endpoint}

A few seconds later, query it:

  ${keys} AWS_ENDPOINT_URL=${endpoint} npx --no mastic query 'select * from orders' --stage ${STAGE}

Ctrl-C stops the emulator and discards everything in it.`);
