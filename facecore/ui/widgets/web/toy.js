// Points in a plane, and an axis to turn. Python has worked out the variance at every degree.
function toy(root, data) {
  const reading = make("output");
  const bar = make("progress", { max: 1, ariaLabel: "Share of the variance along the axis" });
  let angle = (data.best + 70) % 180;

  const canvas = surface({ className: "toy", ariaLabel: "A cloud of points and their shadows on an axis" }, (pen, width, height, colours) => {
    const reach = Math.min(width, height) / 2 - 8;
    const place = ([x, y]) => [width / 2 + x * reach, height / 2 - y * reach];
    const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
    const along = (length) => place([length * cos, length * sin]);
    pen.ink(colours.accent, 1, 2).line([along(-4), along(4)]);
    for (const [x, y] of data.points) {
      const shadow = along(x * cos + y * sin);
      pen.ink(colours.ink, 0.15).line([place([x, y]), shadow]);
      pen.ink(colours.ink, 0.55).dot(place([x, y]), 3);
      pen.ink(colours.accent, 0.8).dot(shadow, 3);
    }
  });

  function show(degrees) {
    angle = control.value = (Math.round(degrees) + 360) % 180;
    bar.value = data.shares[angle];
    const verdict = Math.abs(angle - data.best) <= 1 ? " No axis holds more: this is the first component." : "";
    reading.textContent = `At ${angle}° the axis holds ${(100 * bar.value).toFixed(1)}% of the variance.${verdict}`;
    canvas.redraw();
  }

  const control = slider("Angle of the axis", { min: 0, max: 179 }, show);
  canvas.onpointerdown = canvas.onpointermove = ({ buttons, offsetX, offsetY }) => {
    if (buttons) show((Math.atan2(canvas.clientHeight / 2 - offsetY, offsetX - canvas.clientWidth / 2) * 180) / Math.PI);
  };
  const best = make("button", { type: "button", textContent: "Best", onclick: () => show(data.best) });
  root.append(canvas, make("div", { className: "track" }, best, control), bar, reading);
  show(angle);
  return () => canvas.redraw();
}
