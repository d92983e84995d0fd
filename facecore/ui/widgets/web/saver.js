// Saves bytes from Python as a file.
export default function ({ data }) {
  const { name, stamp, payload } = unpack(data);
  if (novelty(name, stamp) < 1) return;
  const href = URL.createObjectURL(new Blob([payload]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
