// The straight line through face space from one face to another.
function morph(root, data, asset) {
  const build = faceBuilder(data, asset);
  const face = faceCanvas(data, "A face between the two");
  const caption = make("b");
  const [from, to] = data.ends;

  function show(share) {
    control.value = 100 * share;
    const between = (part, i) => (1 - share) * (from[part][i] ?? 0) + share * (to[part][i] ?? 0);
    const pixels = build((row) => between("weights", row));
    face.show((pixel) => pixels[pixel] + between("residual", pixel));
    caption.textContent = `${Math.round(100 * share)}% of the way`;
  }

  const play = playButton(2.5, show);
  const control = slider("How far from the first face to the second", { min: 0, max: 100 }, (value) => (play.halt(), show(value / 100)));
  const end = ({ src, label }) => panel(make("img", { src, alt: label, className: "face" }), label);
  root.append(
    make("div", { className: "faces morph" }, end(from), panel(face, caption), end(to)),
    make("div", { className: "track" }, play, control),
  );
  show(0.5);
  return () => {};
}
