// Faces that a click selects. The selection is drawn here at once, and Python hears of all of it.
export default function ({ data, parentElement, setTriggerValue }) {
  const { faces, selected, round } = unpack(data);
  const identity = JSON.stringify([round, faces]);
  const old = parentElement.querySelector(".faces");
  if (old?.identity === identity) return void (old.send = setTriggerValue);

  const grid = Object.assign(document.createElement("div"), { className: "faces", identity, send: setTriggerValue });
  for (const { id, src, alt, flaw } of faces) {
    const button = Object.assign(document.createElement("button"), { value: id, title: alt });
    button.ariaPressed = String(selected.includes(id));
    button.append(Object.assign(new Image(), { src, alt, draggable: false }));
    if (flaw) button.append(Object.assign(document.createElement("small"), { textContent: flaw }));
    button.onclick = () => {
      button.ariaPressed = String(button.ariaPressed !== "true");
      grid.send("selected", { ids: [...grid.querySelectorAll("[aria-pressed=true]")].map(({ value }) => value) });
    };
    grid.append(button);
  }
  old ? old.replaceWith(grid) : parentElement.append(grid);
}
