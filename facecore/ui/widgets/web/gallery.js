// Pictures to choose one from.
function gallery(root, { tiles, name }, view) {
  const buttons = tiles.map(([number, src, title, detail, alt]) => {
    const onclick = () => view.set({ [name]: number });
    return make("button", { type: "button", number, onclick }, make("img", { src, alt, className: "face" }), title, make("small", {}, detail));
  });
  root.append(make("div", { className: "gallery" }, ...buttons));
  return () => buttons.forEach((button) => (button.ariaPressed = button.number === view.values[name]));
}
