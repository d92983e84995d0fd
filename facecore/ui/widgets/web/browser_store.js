// Keeps the sealed records that ui/state/browser_store.py sends, and hands back the ones that it
// lacks. Records belong to a vault. A vault's key is in sessionStorage, which ends with the tab,
// and also in the vault's own row if it is kept on this device.
const TICKET = "facecore.vault"; // "<id>:<key>"
const FORMAT_1_TICKET = "facecore.people"; // "<time of saving>:<key>"
const HINT = "facecore_people"; // a cookie, which tells the server to wait for this script
const DAY = 24 * 3600 * 1000;
const STORES = ["vaults", "records", "people"];

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
const turns = (vault, after = -1) => IDBKeyRange.bound([vault, after], [vault, Infinity], true);
const hint = (days) => (document.cookie = `${HINT}=1;path=/;samesite=strict;max-age=${days * 86400}`);

// All of an exchange is one transaction, so tabs cannot come between each other's steps.
async function transact(act) {
  const request = indexedDB.open("facecore", 2);
  request.onupgradeneeded = ({ oldVersion }) => {
    if (!oldVersion) request.result.createObjectStore("people"); // that of format 1
    request.result.createObjectStore("vaults", { keyPath: "id" });
    const records = request.result.createObjectStore("records", { keyPath: ["vault", "id"] });
    records.createIndex("turn", ["vault", "turn"]);
  };
  const database = await result(request);
  const transaction = database.transaction(STORES, "readwrite", { durability: "strict" });
  const ended = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  }).finally(() => database.close());
  return (await Promise.all([act(...STORES.map((name) => transaction.objectStore(name))), ended]))[0];
}

// What closed tabs have left behind cannot be read, and goes after 30 days.
function tidy(rows, vaults, records, old) {
  const stale = Date.now() - 30 * DAY;
  old.delete(IDBKeyRange.upperBound(stale));
  for (const { id } of rows.filter((row) => !row.key && row.used < stale)) {
    vaults.delete(id);
    records.delete(IDBKeyRange.bound([id], [id, []]));
  }
}

// This tab's vault, or else the device's. The first record makes one.
function vaultFor(order, rows) {
  const [id, key] = (sessionStorage.getItem(TICKET) ?? "").split(":");
  const own = rows.find((row) => row.id === id);
  const device = rows.find((row) => row.key);
  if (device && (!own || (order.move ?? own.place) === "device")) return [device, device.key];
  if (own) return [own, key];
  return order.writes.length ? [{ id: order.vault, turn: 0, place: order.place }, order.key] : [];
}

async function read(records, vault, after, last, room) {
  const found = [];
  const request = records.index("turn").openCursor(turns(vault, after));
  for (let at; (at = await result(request)) && at.value.turn <= last; at.continue()) {
    if (room <= 0) return { found, cursor: found.at(-1).turn, more: true };
    found.push(at.value);
    room -= 100 + at.value.sealed.length;
  }
  return { found, more: false };
}

async function exchange(order, vaults, records, old) {
  if (order.forget) {
    for (const store of [vaults, records, old]) store.clear();
    leave();
  }
  const rows = await result(vaults.getAll());
  if (order.vault === tab.forgotten || (order.opened && !rows.some(({ id }) => id === order.vault))) {
    return { forgotten: true };
  }
  const reply = { found: [] };
  const [saved, oldKey] = (sessionStorage.getItem(FORMAT_1_TICKET) ?? "").split(":");
  const oldCopy = oldKey && order.old_from !== null && (await result(old.get(Number(saved))));
  if (oldCopy) {
    reply.old = oldCopy.slice(order.old_from, order.old_from + order.piece);
    reply.old_key = oldKey;
  }
  const [row, key] = vaultFor(order, rows);
  if (!row) return reply;
  // The other tabs of a vault follow it onto the device, or each would later bring its old copy.
  const left = order.move && rows.find(({ id }) => id === order.vault && id !== row.id);
  if (left) vaults.put({ ...left, place: "device" });

  const [known, last] = [row.id === order.vault && key === order.key, row.turn];
  if (known) {
    let start = 0;
    // A removed face leaves an empty record, from which other tabs learn of it.
    for (const [id, size] of order.writes) {
      records.put({ vault: row.id, id, turn: ++row.turn, sealed: order.payload.slice(start, (start += size)) });
    }
    row.place = order.move ?? row.place;
  }
  vaults.put({ ...row, used: Date.now(), key: row.place === "device" ? key : null });
  if (!order.opened) tidy(rows.filter(({ id }) => id !== row.id), vaults, records, old);
  sessionStorage.setItem(TICKET, `${row.id}:${key}`);
  hint(400);
  const news = order.read && (await read(records, row.id, known ? order.cursor : 0, last, order.piece));
  return { ...reply, vault: row.id, key, place: row.place, cursor: row.turn, ...news };
}

async function base64(parts) {
  const reader = new FileReader();
  reader.readAsDataURL(new Blob(parts));
  await new Promise((resolve) => (reader.onloadend = resolve));
  return reader.result.split(",")[1] ?? "";
}

async function answer(order) {
  tab.behind = false;
  const { found = [], old, ...reply } = await transact((...stores) => exchange(order, ...stores));
  if (order.migrated && !order.writes.length) sessionStorage.removeItem(FORMAT_1_TICKET);
  if (order.forget) tab.channel.postMessage("forget");
  else if (order.writes.length || order.move) tab.channel.postMessage("change");
  if (reply.place === "device" && order.writes.length && !order.opened) navigator.storage?.persist?.();
  const records = found.map(({ id, sealed }) => [id, sealed.length]);
  const sealed = await base64(found.map((record) => record.sealed));
  return { ...reply, records, sealed, old: old ? await base64([old]) : null };
}

function leave() {
  for (const name of [TICKET, FORMAT_1_TICKET]) sessionStorage.removeItem(name);
  window.facecoreAssets = {};
  hint(0);
}

// A message is lost if the page turns just then, so it is repeated for as long as it is needed.
function insist(name, value, needed, patience = 700) {
  if (!needed()) return;
  tab.send(name, value);
  setTimeout(insist, patience, name, value, needed, 2 * patience);
}

// Streamlit may load this script more than once in a page.
const tab = (window.facecoreStore ??= { queue: Promise.resolve(), channel: new BroadcastChannel("facecore") });
tab.channel.onmessage = ({ data }) => {
  if (data === "forget") [tab.forgotten] = [tab.vault, leave()];
  tab.behind = true;
  insist("nudge", Date.now(), () => tab.behind);
};

export default function ({ data, setTriggerValue }) {
  const order = unpack(data);
  tab.send = setTriggerValue;
  if (novelty("store", order.stamp) < 1) return;
  tab.idle = !order.vault;
  if (tab.idle) return;
  tab.vault = order.vault;
  tab.queue = tab.queue
    .then(() => answer(order))
    .catch(() => ({ failed: true }))
    .then((reply) => {
      const patience = 700 + (reply.sealed?.length ?? 0) / 2000;
      insist("reply", { stamp: order.stamp, ...reply }, () => novelty("store", order.stamp) === 0, patience);
    });
}
