import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { pythonEnv } from '../../scripts/python-env.ts';
import type { CsvFile } from '../taxi-file.ts';
import type { Contender } from '../workload.ts';
import { parquetTotals } from './parquet-totals.ts';

const PYSPARK_VERSION = '4.1.4';
const OLDEST_JAVA = 17;
const SCRIPT = fileURLToPath(new URL('spark_copy.py', import.meta.url));
const OUTPUT = 'trips';

export const pySpark = (file: CsvFile, schema: 'given' | 'inferred'): Contender => ({
  name: `PySpark ${PYSPARK_VERSION} local[2], schema ${schema}`,
  unavailable: javaVersion() >= OLDEST_JAVA ? undefined : `it needs Java ${OLDEST_JAVA} or later`,
  prepare(folder) {
    const python = join(pythonEnv('pyspark', [`pyspark==${PYSPARK_VERSION}`]), 'python');
    const columns = Object.entries(file.columns).map((column) => column.join(' '));
    return {
      program: python,
      args: [SCRIPT, file.path, join(folder, OUTPUT), ...(schema === 'given' ? [columns.join(', ')] : [])],
      // A Spark installed on the machine must not stand in for the pinned one.
      env: { SPARK_LOCAL_IP: '127.0.0.1', SPARK_LOCAL_DIRS: folder, SPARK_HOME: undefined, PYSPARK_PYTHON: python },
    };
  },
  totals: (folder) => parquetTotals(join(folder, OUTPUT, '*.parquet')),
});

/** Of the Java that Spark would start, or 0 if there is none. */
function javaVersion(): number {
  const java = process.env.JAVA_HOME ? join(process.env.JAVA_HOME, 'bin', 'java') : 'java';
  const { stderr } = spawnSync(java, ['-version'], { encoding: 'utf8' });
  return Number(stderr?.match(/version "(\d+)/)?.[1] ?? 0);
}
