// Keeps this tab's people. The sealed bytes go to IndexedDB, which has room for them.
// Their key goes to sessionStorage, which ends with the tab.
const TICKET = "facecore.people";
const STALE_MILLISECONDS = 30 * 24 * 3600 * 1000;

async function transact(act) {
  const database = await new Promise((resolve, reject) => {
    const request = indexedDB.open("facecore");
    request.onupgradeneeded = () => request.result.createObjectStore("people");
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  const transaction = database.transaction("people", "readwrite");
  const request = act(transaction.objectStore("people"));
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  }).finally(() => database.close());
  return request.result;
}

// A ticket is "<when it was saved>:<key>". Records are filed by that time.
function ticket() {
  const [saved, key] = (sessionStorage.getItem(TICKET) ?? "").split(":");
  return { record: Number(saved) || 0, key };
}

// A duplicated tab starts with the same ticket. Each tab holds a shared lock on its record,
// so that one does not delete what the other still needs.
let release = async () => {};
function hold(record) {
  let free;
  const freed = new Promise((resolve) => (free = resolve));
  const held = navigator.locks?.request(`facecore.${record}`, { mode: "shared" }, () => freed);
  release = () => (free(), held);
}

async function discard(record) {
  await release();
  const locks = (await navigator.locks?.query())?.held ?? [];
  if (locks.some(({ name }) => name === `facecore.${record}`)) return;
  await transact((store) => store.delete(record));
}

let restoring;

const orders = {
  async restore({ start, length }) {
    if (sessionStorage.getItem(TICKET) === null) return null;
    const { record, key } = ticket();
    if (start === 0) {
      await release();
      hold(record);
      restoring = new Blob([(await transact((store) => store.get(record))) ?? ""]);
    }
    const reader = new FileReader();
    reader.readAsDataURL(restoring.slice(start, start + length));
    await new Promise((resolve) => (reader.onloadend = resolve));
    return { key, sealed: reader.result.split(",")[1] ?? "" };
  },

  async save({ key, payload }) {
    const old = ticket().record;
    const record = Date.now() + Math.random();
    await transact((store) => {
      store.delete(IDBKeyRange.upperBound(record - STALE_MILLISECONDS));
      return store.put(payload.slice(), record);
    });
    sessionStorage.setItem(TICKET, `${record}:${key}`);
    await discard(old);
    hold(record);
    return {};
  },

  async erase() {
    const { record } = ticket();
    sessionStorage.removeItem(TICKET);
    [window.facecoreAssets, restoring] = [{}, undefined];
    await discard(record);
    return {};
  },
};

let queue = Promise.resolve();
let trigger;

// A reply is lost if the page turns just then, so it is repeated until Python's next message.
function deliver(reply, patience) {
  if (novelty("keeper", reply.stamp) < 0) return;
  trigger("reply", reply);
  setTimeout(deliver, patience, reply, 2 * patience);
}

export default function ({ data, setTriggerValue }) {
  const { order, stamp, ...details } = unpack(data);
  trigger = setTriggerValue;
  if (novelty("keeper", stamp) < 1 || !order) return;
  queue = queue
    .then(() => orders[order](details))
    .catch(() => (order === "save" ? { failed: true } : null))
    .then((reply) => reply && deliver({ stamp, ...reply }, 700 + (reply.sealed?.length ?? 0) / 2000));
}
