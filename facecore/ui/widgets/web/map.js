// Photos at their weights on two or three components. The asset is a strip of their thumbnails.
function map(root, data, asset, send) {
  const out = outbox(send);
  const caption = make("output");
  let [turn, tilt] = [0.5, 0.35];
  let [sheet, spots, drag, selected] = [null, [], null, data.selected];

  function project([x, y, z]) {
    if (z === undefined) return [x, y, 0];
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
    spots = data.points.map(place);
    const tips = data.axes.map((_, axis) => [-1, 1].map((end) => place(data.axes.map((_, i) => (i === axis) * end))));
    tips.forEach((ends) => pen.ink(colours.ink, 0.25).line(ends));

    const rank = (i) => (i === selected) * 8 + data.uploaded.includes(i) * 4 + data.kin.includes(i) * 2 + spots[i].depth / 2;
    const ranks = spots.map((_, i) => rank(i));
    for (const i of [...spots.keys()].sort((a, b) => ranks[a] - ranks[b])) {
      if (i === selected) data.neighbours.forEach((other) => pen.ink(colours.accent, 1, 2).line([spots[i], spots[other]]));
      const marked = ranks[i] > 1;
      const colour = data.uploaded.includes(i) ? colours.warm : marked ? colours.accent : colours.ink;
      const grown = i === selected ? 1.9 : marked ? 1.25 : 1;
      if (sheet && data.thumbnails && i < data.tiles) {
        const [across, down] = data.tile;
        const [w, h] = [size * grown, (size * grown * down) / across];
        const box = [spots[i][0] - w / 2, spots[i][1] - h / 2, w, h];
        pen.ink(colour, 1, 2.5).drawImage(sheet, i * across, 0, across, down, ...box);
        if (marked) pen.strokeRect(...box);
      } else {
        pen.ink(colour, marked ? 1 : 0.35).dot(spots[i], 4 * grown);
      }
    }
    tips.forEach(([, [x, y]], axis) => {
      const [right, base] = [Math.min(x + 42, width - 6), Math.max(y - 9, 16)];
      const length = pen.measureText(data.axes[axis]).width;
      pen.ink(colours.paper, 0.85).fillRect(right - length - 4, base - 13, length + 8, 18);
      pen.ink(colours.ink).label(data.axes[axis], right, base, "right");
    });
    caption.textContent = data.labels[selected];
  });

  function nearest({ offsetX, offsetY }) {
    const gaps = spots.map(([x, y]) => Math.hypot(x - offsetX, y - offsetY));
    const least = Math.min(...gaps);
    return least < 30 ? gaps.indexOf(least) : null;
  }

  function choose(i, delay) {
    selected = i;
    canvas.redraw();
    out.post(data.labels[i], delay);
  }

  const turner = slider("Turn the map", { min: -3.15, max: 3.15, step: 0.05, value: turn }, (value) => ((turn = value), canvas.redraw()));
  const turning = make("label", {}, "Turn", turner);
  canvas.onpointerdown = (event) => (drag = { x: event.clientX, y: event.clientY, turn, tilt, moved: false });
  canvas.onpointerleave = canvas.onpointercancel = () => ((drag = null), (caption.textContent = data.labels[selected]));
  canvas.onpointermove = (event) => {
    if (!drag) return (caption.textContent = data.labels[nearest(event) ?? selected]);
    const [x, y] = [event.clientX - drag.x, event.clientY - drag.y];
    drag.moved ||= Math.hypot(x, y) > 5;
    if (!drag.moved || data.axes.length < 3) return;
    [turn, tilt] = [drag.turn + x / 150, drag.tilt + y / 150];
    turner.value = turn;
    canvas.redraw();
  };
  canvas.onpointerup = (event) => {
    if (drag && !drag.moved && nearest(event) !== null) choose(nearest(event));
    drag = null;
  };
  canvas.onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (step) event.preventDefault(), choose((selected + step + spots.length) % spots.length, 200);
  };

  root.append(canvas, make("div", { className: "legend" }, caption, turning));
  createImageBitmap(new Blob([asset])).then((bitmap) => ((sheet = bitmap), canvas.redraw()));
  const update = (next) => {
    const label = data.labels[selected];
    data = next;
    const ahead = out.isEcho(data.labels[data.selected]) && data.labels.includes(label);
    selected = ahead ? data.labels.indexOf(label) : data.selected;
    turning.style.visibility = data.axes.length < 3 ? "hidden" : "";
    canvas.redraw();
  };
  update(data);
  return update;
}
