import { hexDigest } from '../ids.ts';
import type { StoredJob } from '../jobs/graph/stored-job.ts';

/** Names the manifest of a job's target that has no table. */
export type ManifestNamer = (job: string, folder: string, format: string) => string;

/**
 * A job keeps the manifest it has. Otherwise it takes over one that a job which is being removed has for the same
 * folder and format, so that a renamed job replaces its old files. `wanted` are the jobs that there will be.
 */
export function manifestNamer(stored: StoredJob[], wanted: string[]): ManifestNamer {
  const owners = new Map(stored.flatMap(({ name, writes }) => writes.map((manifest) => [manifest, name] as const)));
  return (job, folder, format) => {
    const ending = `@${hexDigest(JSON.stringify([folder, format])).slice(0, 10)}`;
    const alike = [...owners].filter(([manifest]) => manifest.endsWith(ending));
    const known = alike.find(([, owner]) => owner === job) ?? alike.find(([, owner]) => !wanted.includes(owner));
    let manifest = known?.[0] ?? job + ending;
    // The job that once had this name may have passed its manifest on.
    for (let n = 2; !known && owners.has(manifest); n++) manifest = `${job}@${n}${ending}`;
    owners.set(manifest, job);
    return manifest;
  };
}
