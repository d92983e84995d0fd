// A face rebuilt from as many components as the view says, above its error at every count.
function rebuild(root, data, view, asset) {
  const build = faceBuilder(data, asset);
  const photo = Uint8Array.from(atob(data.photo), (letter) => letter.charCodeAt(0));
  const original = faceCanvas(data, "The original photo");
  const rebuilt = faceCanvas(data, "The face rebuilt from its components");
  const residual = faceCanvas(data, "What the rebuilt face still lacks");
  const [caption, figures] = [make("b"), make("output")];
  const most = data.rows;
  const count = () => Math.min(view.values.components, most);

  const curve = surface({ className: "curve", ariaLabel: "The error falls as components are added" }, (pen, width, height, colours) => {
    const top = Math.max(data.errors[0], 1);
    const at = (i) => [11 + ((width - 22) * i) / Math.max(most, 1), 24 + (height - 30) * (1 - data.errors[i] / top)];
    const points = data.errors.map((_, i) => at(i));
    pen.ink(colours.ink, 0.25).line([[11, height - 6], [width - 11, height - 6]]);
    pen.ink(colours.ink, 0.3, 2).line(points);
    pen.ink(colours.accent, 1, 2.5).line(points.slice(0, count() + 1));
    pen.dot(at(count()), 5);
    // Both labels stand above the curve's highest point.
    pen.ink(colours.ink, 0.75).label(`Error ${data.ends[0]} at the mean`, 4, 13);
    pen.label(`${data.ends[1]} with ${most}`, width - 4, 13, "right");
  });

  // Play runs up to the count that was chosen. Where Stop left it is no choice.
  let [goal, played] = [0, null];
  const film = () => {
    if (count() !== played) goal = count() || most;
    return [...data.frames.filter((frame) => frame < goal), goal].map((components) => ({ components }));
  };
  const play = playButton(view, film);
  const control = slider(view, "Components in the reconstruction", { min: 0, max: most }, (components) => (play.halt(), { components }));

  root.append(
    make("div", { className: "faces rebuild" }, panel(original, "Original"), panel(rebuilt, caption), panel(residual, `Residual ×${data.gain}`)),
    make("div", { className: "track" }, make("span"), curve, play, control),
    figures,
  );
  original.show((pixel) => photo[pixel]);
  return () => {
    const shown = (control.value = count());
    if (play.textContent === "Stop") played = shown;
    else if (shown !== played) played = null;
    const pixels = build((row) => (row < shown ? data.weights[row] : 0));
    rebuilt.show((pixel) => pixels[pixel]);
    residual.show((pixel) => 128 + data.gain * (photo[pixel] - pixels[pixel]));
    caption.textContent = shown ? `${shown} component${shown > 1 ? "s" : ""}` : "The mean face";
    figures.textContent = data.readouts[shown];
    curve.redraw();
  };
}
