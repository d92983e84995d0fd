// Shares against a count from 1, with a dot on the count in the view's entry `name`. A click or a
// drag chooses another. `shown()` gives the shares, and any of: span, log, filled, level.
function sharePlot(view, name, description, [across, up], shown) {
  const [left, right, top, bottom] = [62, 12, 10, 38];
  const chosen = () => Math.min(Math.max(view.values[name], 1), shown().shares.length);
  const percent = (share) => `${+(100 * share).toPrecision(3)}%`;

  const canvas = surface({ className: "plot", ariaLabel: description }, (pen, width, height, colours) => {
    const { shares, span, log, filled, level, text } = shown();
    const scale = log ? (share) => Math.log10(Math.max(share, 1e-12)) : (share) => share;
    const [least, most] = [Math.min(...shares), Math.max(...shares)].map(scale);
    const margin = Math.max((most - least) / 15, 0.004);
    const [low, high] = span ?? [Math.min(least, most - 0.04) - margin, most + margin];
    const x = (count) => left + ((width - left - right) * (count - 1)) / Math.max(shares.length - 1, 1);
    const y = (scaled) => top + ((height - top - bottom) * (high - scaled)) / (high - low);

    for (const tick of ticks(low, high, (height - bottom) / 34, log)) {
      pen.ink(colours.ink, 0.12).line([[left, y(tick)], [width - right, y(tick)]]);
      pen.ink(colours.ink, 0.75).label(percent(log ? 10 ** tick : tick), left - 6, y(tick) + 4, "right");
    }
    for (const tick of ticks(1, shares.length, width / 70, true)) pen.label(tick, x(tick), height - bottom + 16, "center");
    pen.label(across, (left + width - right) / 2, height - 3, "center");
    pen.save(), pen.rotate(-Math.PI / 2), pen.label(up, (bottom - height) / 2, 11, "center"), pen.restore();

    const points = shares.map((share, i) => [x(i + 1), y(scale(share))]);
    const [kept, point] = [points.slice(0, filled ? chosen() : undefined), points[chosen() - 1]];
    pen.ink(colours.ink, 0.35, 2.5).line(points);
    pen.ink(colours.accent, 1, 2.5).line(kept);
    if (filled) pen.ink(colours.accent, 0.25).lineTo(point[0], y(low)), pen.lineTo(left, y(low)), pen.fill();
    if (level) {
      pen.setLineDash([2, 4]);
      pen.ink(colours.warm, 1, 2).line([[left, y(level.share)], [x(level.count), y(level.share)], [x(level.count), y(low)]]);
      pen.setLineDash([]);
      pen.tag(level.text, x(level.count), y(low) - 10, "center");
    }
    pen.ink(colours.warm).dot(point, 5.5);
    reading.textContent = text(chosen());
  });

  const reading = make("output");
  dragging(canvas, view, ({ offsetX }) => {
    const most = shown().shares.length;
    const count = 1 + Math.round(((offsetX - left) * (most - 1)) / (canvas.clientWidth - left - right));
    view.show({ [name]: Math.min(Math.max(count, 1), most) });
  });
  return Object.assign(make("figure", {}, reading, canvas), { redraw: canvas.redraw });
}

// About `count` round numbers from low to high.
function ticks(low, high, count, whole) {
  const rough = Math.max((high - low) / count, whole ? 1 : 1e-9);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, i) => (first + i) * step);
}
