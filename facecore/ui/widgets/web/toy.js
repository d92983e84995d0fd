// Points in a plane, and an axis to turn. Python has worked out the variance at every degree.
function toy(root, data, view) {
  const reading = make("output");
  const bar = make("progress", { max: 1, ariaLabel: "Share of the variance along the axis" });

  const canvas = surface({ className: "toy", ariaLabel: "A cloud of points and their shadows on an axis" }, (pen, width, height, colours) => {
    const reach = Math.min(width, height) / 2 - 8;
    const place = ([x, y]) => [width / 2 + x * reach, height / 2 - y * reach];
    const radians = (view.values.angle * Math.PI) / 180;
    const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
    const along = (length) => place([length * cos, length * sin]);
    pen.ink(colours.ink, 0.2).line([[0, height / 2], [width, height / 2]]);
    pen.line([[width / 2, 0], [width / 2, height]]);
    pen.ink(colours.accent, 1, 2).line([along(-4), along(4)]);
    for (const [x, y] of data.points) {
      const shadow = along(x * cos + y * sin);
      pen.ink(colours.ink, 0.15).line([place([x, y]), shadow]);
      pen.ink(colours.ink, 0.55).dot(place([x, y]), 3);
      pen.ink(colours.accent, 0.8).dot(shadow, 3);
    }
    pen.tag("Left pixel, brighter →", width, height - 10, "right");
    pen.tag("↑ Right pixel, brighter", 8, 20);
  });

  const point = ({ offsetX, offsetY }) => {
    const radians = Math.atan2(canvas.clientHeight / 2 - offsetY, offsetX - canvas.clientWidth / 2);
    view.show({ angle: (Math.round((radians * 180) / Math.PI) + 360) % 180 });
  };
  dragging(canvas, view, point);
  const control = slider(view, "Angle of the axis", { min: 0, max: 179 }, (angle) => ({ angle }));
  const best = make("button", { type: "button", textContent: "Best", onclick: () => view.set({ angle: data.best }) });
  root.append(canvas, make("div", { className: "track" }, best, control), bar, reading);
  return () => {
    const angle = (control.value = view.values.angle);
    bar.value = data.shares[angle];
    const verdict = angle === data.best ? " No axis holds more: this is the first component." : "";
    reading.textContent = `At ${angle}° the axis holds ${(100 * bar.value).toFixed(1)}% of the variance.${verdict}`;
    canvas.redraw();
  };
}
