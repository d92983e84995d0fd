// Reads what components.pack wrote: a line of JSON, and then raw bytes.
function unpack(data) {
  const end = data.indexOf(10);
  const fields = JSON.parse(new TextDecoder().decode(data.subarray(0, end)));
  return { ...fields, payload: data.subarray(end + 1) };
}

const atRest = () => document.querySelector("[data-test-script-state=notRunning][data-test-connection-state=CONNECTED]");

// Streamlit may run a component again with the same data, or with old data after new.
// This gives 1 for a message that is newer than all before it, 0 for the same, and -1 for an older.
function novelty(channel, stamp) {
  const latest = (window.facecoreStamps ??= {});
  const order = Math.sign(stamp - (latest[channel] ?? 0));
  if (order > 0) latest[channel] = stamp;
  return order;
}
