// Plain JavaScript, so that the baseline pays for no TypeScript loader.
import { DuckDBConnection } from '@duckdb/node-api';

const connection = await DuckDBConnection.create();
await connection.run(process.argv[2]);
