/** `path` starts with the name of the file or folder that the user chose. */
export interface ChosenFile {
  path: string;
  file: File;
}

export const pickedFiles = (list: FileList | null): ChosenFile[] =>
  [...(list ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file }));

/** A drop's items can be read only while its event is being handled, so nothing is awaited before they are. */
export async function droppedFiles({ items }: DataTransfer): Promise<ChosenFile[]> {
  const found = [...items].map(async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return filesIn(entry);
    return file ? [{ path: file.name, file }] : [];
  });
  return (await Promise.all(found)).flat();
}

async function filesIn(entry: FileSystemEntry): Promise<ChosenFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const nextBatch = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  const entries: FileSystemEntry[] = [];
  for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) entries.push(...batch);
  return (await Promise.all(entries.map(filesIn))).flat();
}
