// A slider for each leading component, in standard deviations. The other weights stay as they are.
function mixer(root, data, view, asset) {
  const build = faceBuilder(data, asset);
  const face = faceCanvas(data, "The mixed face");
  const moved = () => Object.fromEntries(view.values.mix.split(",").filter(Boolean).map((part) => part.split(":").map(Number)));
  const written = (mix) => ({ mix: Object.entries(mix).map((pair) => pair.join(":")).join(",") });

  const rows = data.thumbnails.map((src, row) => {
    const reading = make("output");
    const name = `Component ${row + 1}`;
    const control = slider(view, name, { min: -3, max: 3, step: 0.1 }, (value) => written({ ...moved(), [row + 1]: value }));
    const label = make("span", {}, name, reading);
    const element = make("label", {}, make("img", { src, alt: `Eigenface ${row + 1}` }), label, control);
    return { element, control, reading };
  });

  const button = make("button", { type: "button", textContent: "Reset", onclick: () => view.set({ mix: "" }) });
  const sliders = make("div", { className: "sliders" }, ...rows.map((row) => row.element));
  root.append(make("div", { className: "mixer" }, panel(face, button), sliders));
  return () => {
    const [mix, weights] = [moved(), [...data.weights]];
    rows.forEach(({ control, reading }, row) => {
      const deviations = (control.value = mix[row + 1] ?? weights[row] / data.spreads[row]);
      weights[row] = deviations * data.spreads[row];
      reading.textContent = `${deviations < -0.05 ? "−" : "+"}${Math.abs(deviations).toFixed(1)} σ`;
    });
    const pixels = build((row) => weights[row]);
    face.show((pixel) => pixels[pixel]);
  };
}
