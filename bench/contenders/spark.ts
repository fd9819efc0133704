import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { javaVersion, OLDEST_JAVA, PYSPARK_VERSION, sparkEnvironment, sparkPython } from '../../scripts/pyspark.ts';
import type { CsvFile } from '../taxi-file.ts';
import type { Contender } from '../workload.ts';
import { parquetTotals } from './parquet-totals.ts';

const SCRIPT = fileURLToPath(new URL('spark_copy.py', import.meta.url));
const OUTPUT = 'trips';

export const pySpark = (file: CsvFile, schema: 'given' | 'inferred'): Contender => ({
  name: `PySpark ${PYSPARK_VERSION} local[2], schema ${schema}`,
  unavailable: javaVersion() >= OLDEST_JAVA ? undefined : `it needs Java ${OLDEST_JAVA} or later`,
  prepare(folder) {
    const python = sparkPython();
    const columns = Object.entries(file.columns).map((column) => column.join(' '));
    return {
      program: python,
      args: [SCRIPT, file.path, join(folder, OUTPUT), ...(schema === 'given' ? [columns.join(', ')] : [])],
      env: sparkEnvironment(python, folder),
    };
  },
  totals: (folder) => parquetTotals(join(folder, OUTPUT, '*.parquet')),
});
