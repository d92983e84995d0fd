// A slider for each leading component, in standard deviations. The other weights stay as they are.
function mixer(root, data, asset) {
  const build = faceBuilder(data, asset);
  const face = faceCanvas(data, "The mixed face");
  let weights;

  const rows = data.thumbnails.map((src, row) => {
    const reading = make("output");
    const name = `Component ${row + 1}`;
    const control = slider(name, { min: -3, max: 3, step: 0.1 }, (value) => {
      weights[row] = value * data.spreads[row];
      show();
    });
    const label = make("span", {}, name, reading);
    const element = make("label", {}, make("img", { src, alt: `Eigenface ${row + 1}` }), label, control);
    return { element, control, reading };
  });

  function show() {
    const pixels = build((row) => weights[row]);
    face.show((pixel) => pixels[pixel]);
    rows.forEach(({ control, reading }, row) => {
      const deviations = weights[row] / data.spreads[row];
      control.value = deviations;
      reading.textContent = `${deviations < -0.05 ? "−" : "+"}${Math.abs(deviations).toFixed(1)} σ`;
    });
  }

  const reset = () => ((weights = [...data.weights]), show());
  const button = make("button", { type: "button", textContent: "Reset", onclick: reset });
  const sliders = make("div", { className: "sliders" }, ...rows.map((row) => row.element));
  root.append(make("div", { className: "mixer" }, panel(face, button), sliders));
  reset();
  return () => {};
}
