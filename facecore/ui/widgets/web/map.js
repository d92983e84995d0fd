// Photos at their weights on two or three components. The asset is a strip of their thumbnails.
function map(root, data, view, asset) {
  const caption = make("output");
  const selected = () => Math.max(data.tokens.indexOf(view.values.face), 0);
  let [sheet, marks] = [null, []]; // the marks in the order of drawing, so the last is on top

  function project([x, y, z]) {
    if (z === undefined) return [x, y, 0];
    const [turn, tilt] = [view.values.turn, view.values.tilt].map((degrees) => (degrees * Math.PI) / 180);
    const [across, depth] = [x * Math.cos(turn) + z * Math.sin(turn), z * Math.cos(turn) - x * Math.sin(turn)];
    return [across, y * Math.cos(tilt) - depth * Math.sin(tilt), depth * Math.cos(tilt) + y * Math.sin(tilt)];
  }

  const description = "A map of face space. The arrow keys step through the photos.";
  const canvas = surface({ className: "map", tabIndex: 0, role: "application", ariaLabel: description }, (pen, width, height, colours) => {
    const size = Math.max(14, Math.min(44, Math.sqrt((width * height) / data.points.length) * 0.72));
    const place = (point) => {
      const [x, y, depth] = project(point);
      return Object.assign([width / 2 + x * (width / 2 - size), height / 2 - y * (height / 2 - 1.2 * size)], { depth });
    };
    const [spots, chosen] = [data.points.map(place), selected()];
    const tips = data.axes.map((_, axis) => [-1, 1].map((end) => place(data.axes.map((_, i) => (i === axis) * end))));
    tips.forEach((ends) => pen.ink(colours.ink, 0.25).line(ends));

    const rank = (i) => (i === chosen) * 8 + data.uploaded.includes(i) * 4 + data.kin.includes(i) * 2 + spots[i].depth / 2;
    const ranks = spots.map((_, i) => rank(i));
    marks = [];
    for (const i of [...spots.keys()].sort((a, b) => ranks[a] - ranks[b])) {
      if (i === chosen) data.neighbours.forEach((other) => pen.ink(colours.accent, 1, 2).line([spots[i], spots[other]]));
      const marked = ranks[i] > 1;
      const colour = data.uploaded.includes(i) ? colours.warm : marked ? colours.accent : colours.ink;
      const grown = i === chosen ? 1.9 : marked ? 1.25 : 1;
      const [across, down] = data.tile;
      const pictured = sheet && data.thumbnails && i < data.tiles;
      const [w, h] = pictured ? [size * grown, (size * grown * down) / across] : [8 * grown, 8 * grown];
      marks.push({ i, spot: spots[i], w, h });
      if (pictured) {
        const box = [spots[i][0] - w / 2, spots[i][1] - h / 2, w, h];
        pen.ink(colour, 1, 2.5).drawImage(sheet, i * across, 0, across, down, ...box);
        if (marked) pen.strokeRect(...box);
      } else {
        pen.ink(colour, marked ? 1 : 0.35).dot(spots[i], w / 2);
      }
    }
    tips.forEach(([, [x, y]], axis) => pen.tag(data.axes[axis], x + 42, Math.max(y - 9, 16), "right"));
  });

  // The mark on top at this point, or else the nearest within reach of a finger.
  function photoAt({ offsetX, offsetY }) {
    const covers = ({ spot: [x, y], w, h }) => Math.abs(x - offsetX) <= w / 2 && Math.abs(y - offsetY) <= h / 2;
    const gaps = marks.map(({ spot: [x, y] }) => Math.hypot(x - offsetX, y - offsetY));
    const least = Math.min(...gaps);
    return (marks.findLast(covers) ?? (least < 30 ? marks[gaps.indexOf(least)] : null))?.i;
  }

  function point(event, start) {
    if (!start.moved) return photoAt(event) === undefined || view.show({ face: data.tokens[photoAt(event)] });
    if (data.axes.length < 3) return;
    start.from ??= { ...view.values };
    const [turn, tilt] = [start.from.turn + (event.clientX - start.x) / 2.6, start.from.tilt + (event.clientY - start.y) / 2.6];
    view.show({ turn: ((Math.round(turn) + 3780) % 360) - 180, tilt: Math.round(Math.min(Math.max(tilt, -90), 90)) });
  }
  dragging(canvas, view, point, (event) => (caption.textContent = data.labels[photoAt(event) ?? selected()]));
  canvas.onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (step) event.preventDefault(), view.set({ face: data.tokens.at((selected() + step) % data.tokens.length) }, 200);
  };

  const turner = slider(view, "Turn the map", { min: -180, max: 180 }, (turn) => ({ turn }));
  const turning = make("label", {}, "Turn", turner);
  root.append(canvas, make("div", { className: "legend" }, caption, turning));
  createImageBitmap(new Blob([asset])).then((bitmap) => ((sheet = bitmap), canvas.redraw()));
  return () => {
    turner.value = view.values.turn;
    turning.style.visibility = data.axes.length < 3 ? "hidden" : "";
    caption.textContent = data.labels[selected()];
    canvas.redraw();
  };
}
