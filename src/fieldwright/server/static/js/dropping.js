// The files of a drop or a chosen folder, as `{ name, file }`, or `{ name }` alone for what cannot be read.

// What systems leave in folders, and users never see.
const HIDDEN = /(^|\/)(\.|~\$|(thumbs\.db|desktop\.ini)$)/i;

export function chosenFiles(files) {
  const visible = [...files].filter((file) => !HIDDEN.test(file.webkitRelativePath.replace(/^[^/]*/, "")));
  return visible.map((file) => ({ name: file.webkitRelativePath || file.name, file }));
}

/** Call it during the event, after which the browser takes the items back. */
export async function droppedFiles(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) =>
    item.webkitGetAsEntry()?.isDirectory ? within(item.webkitGetAsEntry()) : chosenFiles([item.getAsFile()]),
  );
  return (await Promise.all(found)).flat();
}

async function within(entry) {
  const name = entry.fullPath.slice(1);
  try {
    if (entry.isFile) return [{ name, file: await new Promise(entry.file.bind(entry)) }];
    const [reader, children] = [entry.createReader(), []];
    // It gives a hundred at a time.
    for (let some; (some = await new Promise(reader.readEntries.bind(reader))).length;) children.push(...some);
    const visible = children.filter((child) => !HIDDEN.test(child.name));
    visible.sort((one, other) => one.name.localeCompare(other.name, undefined, { numeric: true }));
    return (await Promise.all(visible.map(within))).flat();
  } catch {
    return [{ name }];
  }
}
