// A face rebuilt from as many components as the slider says, above its error at every count.
function rebuild(root, data, asset, send) {
  const build = faceBuilder(data, asset);
  const photo = Uint8Array.from(atob(data.photo), (letter) => letter.charCodeAt(0));
  const original = faceCanvas(data, "The original photo");
  const rebuilt = faceCanvas(data, "The face rebuilt from its components");
  const residual = faceCanvas(data, "What the rebuilt face still lacks");
  const [caption, figures] = [make("b"), make("output")];
  const most = data.rows;
  const out = outbox(send);
  let count = data.count;

  const curve = surface({ className: "curve", ariaLabel: "The error falls as components are added" }, (pen, width, height, colours) => {
    const top = Math.max(data.errors[0], 1);
    const at = (i) => [11 + ((width - 22) * i) / Math.max(most, 1), 18 + (height - 24) * (1 - data.errors[i] / top)];
    const points = data.errors.map((_, i) => at(i));
    pen.ink(colours.ink, 0.25).line([[11, height - 6], [width - 11, height - 6]]);
    pen.ink(colours.ink, 0.3, 2).line(points);
    pen.ink(colours.accent, 1, 2.5).line(points.slice(0, count + 1));
    pen.dot(at(count), 5);
    pen.ink(colours.ink, 0.75).label(`Error ${data.errors[0].toFixed(1)} at the mean`, 11, 13);
    pen.label(`${data.errors[most].toFixed(1)} with all ${most}`, width - 11, at(most)[1] - 10, "right");
  });

  function show(value) {
    count = control.value = Math.min(value, most);
    const pixels = build((row) => (row < count ? data.weights[row] : 0));
    rebuilt.show((pixel) => pixels[pixel]);
    residual.show((pixel) => 128 + data.gain * (photo[pixel] - pixels[pixel]));
    caption.textContent = count ? `${count} component${count > 1 ? "s" : ""}` : "The mean face";
    figures.textContent = data.readouts[count];
    curve.redraw();
  }

  const share = (delay) => out.post(Math.max(count, 1), delay);
  let shared = data.count;
  const play = playButton(data.frames.length / 10, (done) => show(data.frames[Math.round(done * (data.frames.length - 1))]), share);
  const control = slider("Components in the reconstruction", { min: 0, max: most }, (value) => (play.halt(), show(value)));
  control.onchange = () => share(control.matches(":focus-visible") ? 250 : 0);

  root.append(
    make("div", { className: "faces rebuild" }, panel(original, "Original"), panel(rebuilt, caption), panel(residual, `Residual ×${data.gain}`)),
    make("div", { className: "track" }, make("span"), curve, play, control),
    figures,
  );
  original.show((pixel) => photo[pixel]);
  show(count);
  return (next) => {
    Object.assign(data, next);
    if (!out.isEcho(next.count) && next.count !== shared) show(next.count);
    shared = next.count;
    curve.redraw();
  };
}
