// Accuracy at every count of components and neighbours. Python has coloured the cells.
function heatMap(root, data, view) {
  const [columns, rows] = [data.accuracy.length, data.accuracy[0].length];
  const [left, bottom] = [40, 38];
  const reading = make("output");
  const cells = make("img", { src: data.src, onload: () => canvas.redraw() });
  const clamp = (value, most) => Math.min(Math.max(value, 1), most);
  const chosen = () => ({ components: clamp(view.values.components, columns), neighbours: view.values.neighbours });

  const description = "Accuracy at every setting. The arrow keys choose one.";
  const canvas = surface({ className: "heat", tabIndex: 0, role: "application", ariaLabel: description }, (pen, width, height, colours) => {
    const [across, down] = [width - left - 10, height - bottom];
    const place = (column, row) => [left + (across * (column - 0.5)) / columns, (down * (rows - row + 0.5)) / rows];
    pen.imageSmoothingEnabled = false;
    if (cells.complete) pen.drawImage(cells, left, 0, across, down);
    pen.ink(colours.ink, 0.75).label("Components", left + across / 2, height - 3, "center");
    for (const column of ticks(1, columns, across / 60, true)) pen.label(column, place(column, 1)[0], down + 16, "center");
    for (let row = 1; row <= rows; row += 2) pen.label(row, left - 7, place(1, row)[1] + 4, "right");
    pen.save(), pen.rotate(-Math.PI / 2), pen.label("Neighbours", -down / 2, 12, "center"), pen.restore();

    const [x, y] = place(...data.best);
    const diamond = [[x, y - 9], [x + 9, y], [x, y + 9], [x - 9, y], [x, y - 9]];
    pen.ink("black", 1, 4).line(diamond), pen.ink("white", 1, 1.5).line(diamond);
    pen.tag("best", x > width - 70 ? x - 44 : x + 17, y + 4);
    const point = place(chosen().components, chosen().neighbours);
    pen.ink("black").dot(point, 7), pen.ink("white").dot(point, 5);
  });

  const cellAt = ({ offsetX, offsetY }) => ({
    components: clamp(Math.ceil(((offsetX - left) * columns) / (canvas.clientWidth - left - 10)), columns),
    neighbours: clamp(Math.ceil(rows - (offsetY * rows) / (canvas.clientHeight - bottom)), rows),
  });
  const read = ({ components, neighbours }) => {
    const accuracy = data.accuracy[components - 1][neighbours - 1].toFixed(1);
    reading.textContent = `Components ${components}, neighbours ${neighbours}: ${accuracy}%`;
  };
  dragging(canvas, view, (event) => view.show(cellAt(event)), (event) => read(cellAt(event)));
  canvas.onkeydown = (event) => {
    const step = { ArrowRight: [1, 0], ArrowLeft: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
    if (!step) return;
    event.preventDefault();
    const { components, neighbours } = chosen();
    view.set({ components: clamp(components + step[0], columns), neighbours: clamp(neighbours + step[1], rows) }, 250);
  };
  const curves = [
    ["components", "Components", () => data.accuracy.map((row) => row[chosen().neighbours - 1]), () => `Neighbours: ${chosen().neighbours}`],
    ["neighbours", "Neighbours", () => data.accuracy[chosen().components - 1], () => `Components: ${chosen().components}`],
  ].map(([name, title, percents, text]) =>
    sharePlot(view, name, `Accuracy against ${name}`, [title, "Accuracy"], () => ({ shares: percents().map((percent) => percent / 100), text })),
  );
  root.append(canvas, make("div", { className: "key" }, reading, make("small", {}, data.scale)), make("div", { className: "plots" }, ...curves));
  return () => (read(chosen()), [canvas, ...curves].forEach((part) => part.redraw()));
}
