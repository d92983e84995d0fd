// Keeps the files that a visitor chose, and a name being typed, until the server has them. A phone
// drops its connection while its photo picker is open, and Streamlit would lose both.
const input = () => document.querySelector("[data-testid=stFileUploaderDropzoneInput]");
const keyOf = (element) => element?.closest("[class*=st-key-]")?.className.match(/st-key-\S+/)[0];
// The uploader's key ends in "-<session>-<round>". Within a session, a new round means "taken".
const session = (key) => key.replace(/-\d+$/, "");

function watch(door) {
  if (!document.querySelector("[data-test-connection-state=CONNECTED]")) {
    if (door.held) door.held.handedTo = null;
    if (door.typed) door.typed.endangered = true;
    return;
  }
  if (!atRest()) return;
  retype(door);
  const { held } = door;
  const key = keyOf(input());
  if (!held || !key || input().disabled) return;
  const taken = held.key && held.key !== key && session(held.key) === session(key);
  if (taken || held.page !== location.pathname) door.held = null;
  else if (held.handedTo !== input()) hand(door, held);
}

function hand(door, held) {
  const transfer = new DataTransfer();
  for (const file of held.files) transfer.items.add(file);
  Object.assign(held, { handedTo: input(), key: keyOf(input()) });
  input().files = transfer.files;
  input().dispatchEvent(Object.assign(new Event("change", { bubbles: true }), { handed: true }));
}

function retype(door) {
  const field = door.typed?.endangered && document.querySelector(`.${door.typed.key} input`);
  if (!field || field.value) return;
  // React hears only of a value that goes through the browser's own setter.
  Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(field, door.typed.text);
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function open() {
  const door = {};
  door.hold = (event) => {
    if (event.handed || !event.target.files?.length) return;
    event.stopImmediatePropagation();
    door.held = { files: [...event.target.files], page: location.pathname };
    event.target.value = "";
    watch(door);
  };
  const listen = (type, selector, act) =>
    document.addEventListener(type, (event) => event.target.matches?.(selector) && act(event), true);
  const uploader = "[data-testid=stFileUploaderDropzoneInput]";
  listen("change", uploader, door.hold);
  // By the time that the picker closes, its input may have left the page.
  listen("click", uploader, ({ target }) => (door.asked = target).addEventListener("change", door.hold));
  const names = "[class*=st-key-private-name-] input";
  listen("input", names, ({ target }) => (door.typed = { key: keyOf(target), text: target.value }));
  listen("keydown", names, ({ key, isComposing, target }) => {
    const fields = [...document.querySelectorAll(names)];
    if (key === "Enter" && !isComposing) fields[fields.indexOf(target) + 1]?.focus();
  });
  // Streamlit names a file by this path, which the files of a dropped folder lack.
  const { get } = Object.getOwnPropertyDescriptor(File.prototype, "webkitRelativePath");
  Object.defineProperty(File.prototype, "webkitRelativePath", {
    get() {
      return get.call(this) || (this.relativePath?.match(/^\/(.*)/s)?.[1] ?? "");
    },
  });
  setInterval(watch, 200, door);
  return door;
}

// A browser's picker takes files or a folder, but not both. So this is the uploader's second button.
export default function ({ parentElement }) {
  const door = (window.facecoreDoor ??= open());
  if (parentElement.querySelector("button")) return;
  const button = Object.assign(document.createElement("button"), { className: "link", textContent: "Choose a folder" });
  button.onclick = () => {
    door.asked = Object.assign(document.createElement("input"), { type: "file", webkitdirectory: true, onchange: door.hold });
    door.asked.click();
  };
  parentElement.append(button);
}
