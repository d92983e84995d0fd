// Reads what browser.pack wrote: a line of JSON, and then raw bytes.
function unpack(data) {
  const end = data.indexOf(10);
  const fields = JSON.parse(new TextDecoder().decode(data.subarray(0, end)));
  return { ...fields, payload: data.subarray(end + 1) };
}

// Streamlit may run a component again with the same data, and an order must be obeyed only once.
function isNew(id) {
  const seen = (window.facecoreOrders ??= new Set());
  return !seen.has(id) && Boolean(seen.add(id));
}
