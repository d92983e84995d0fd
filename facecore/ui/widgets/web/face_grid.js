// Faces that a click selects. The selection is drawn here at once, and Python hears of all of it.
const pressed = (grid) => [...grid.querySelectorAll("[aria-pressed=true]")].map(({ value }) => value);

function tell(grid) {
  grid.send("selected", { ids: pressed(grid) });
  checkSoon(grid);
}

// A message is lost with the connection, or with a run that is cut short.
function checkSoon(grid) {
  clearTimeout(grid.timer);
  grid.timer = setTimeout(() => {
    if (!grid.isConnected) return;
    if (!atRest()) checkSoon(grid);
    else if (String(pressed(grid)) !== String(grid.heard)) tell(grid);
  }, 500);
}

export default function ({ data, parentElement, setTriggerValue }) {
  const { faces, selected, round } = unpack(data);
  const identity = JSON.stringify([round, faces]);
  const old = parentElement.querySelector(".faces");
  const python = { send: setTriggerValue, heard: selected };
  if (old?.identity === identity) return checkSoon(Object.assign(old, python));

  const grid = Object.assign(document.createElement("div"), { className: "faces", identity }, python);
  for (const { id, src, alt, flaw } of faces) {
    const button = Object.assign(document.createElement("button"), { value: id, title: alt });
    button.ariaPressed = String(selected.includes(id));
    button.append(Object.assign(new Image(), { src, alt, draggable: false }));
    if (flaw) button.append(Object.assign(document.createElement("small"), { textContent: flaw }));
    button.onclick = () => {
      button.ariaPressed = String(button.ariaPressed !== "true");
      tell(grid);
    };
    grid.append(button);
  }
  old ? old.replaceWith(grid) : parentElement.append(grid);
}
