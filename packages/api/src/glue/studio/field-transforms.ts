import { z } from 'zod';
import { converter, oneInput, Path, refuse } from './conversion.ts';

const Paths = z.array(Path);

export const SelectFields = converter({ Inputs: oneInput, Paths }, ({ Inputs, Paths }, job) =>
  job.add({ kind: 'select', input: job.input(Inputs[0]), columns: Paths.map(job.column) }),
);

export const DropFields = converter({ Inputs: oneInput, Paths: Paths.optional() }, ({ Inputs, Paths }, job) => {
  const input = job.input(Inputs[0]);
  return Paths ? job.add({ kind: 'drop', input, columns: Paths.map(job.column) }) : input;
});

export const RenameField = converter(
  { Inputs: oneInput, SourcePath: Path, TargetPath: Path },
  ({ Inputs, SourcePath, TargetPath }, job) => {
    const [from, to] = [SourcePath, TargetPath].map((path) => path.slice(0, -1).join('.'));
    if (from !== to) refuse('Mastic renames a field where it is. To move one out of a struct, use ApplyMapping.');
    const columns = { [job.column(SourcePath)]: job.column(TargetPath.slice(-1)) };
    return job.add({ kind: 'rename', input: job.input(Inputs[0]), columns });
  },
);

/** The first frame has the fields that are named, and the second the rest. */
export const SplitFields = converter({ Inputs: oneInput, Paths }, ({ Inputs, Paths }, job) => {
  const fields = { input: job.input(Inputs[0]), columns: Paths.map(job.column) };
  return {
    collection({ index }) {
      if (index > 1) refuse(`SplitFields has the frames 0 and 1, and no frame ${index}.`);
      return () =>
        index === 0 ? job.add({ kind: 'select', ...fields }) : job.add({ kind: 'drop', ...fields }, 'rest');
    },
  };
});

export const SelectFromCollection = converter(
  { Name: z.string().default(''), Inputs: oneInput, Index: z.int().min(0).default(0) },
  ({ Name, Inputs, Index }, job) => ({ frame: job.collection(Inputs[0])({ name: Name, index: Index }) }),
);
