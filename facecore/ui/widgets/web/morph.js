// The straight line through face space from one face to another.
function morph(root, data, view, asset) {
  const build = faceBuilder(data, asset);
  const face = faceCanvas(data, "A face between the two");
  const caption = make("b");
  const ends = data.ends.map(() => panel(make("img", { className: "face" }), ""));
  const play = playButton(view, () => Array.from({ length: 101 }, (_, morph) => ({ morph })), 40);
  const control = slider(view, "How far from the first face to the second", { min: 0, max: 100 }, (morph) => (play.halt(), { morph }));
  root.append(
    make("div", { className: "faces morph" }, ends[0], panel(face, caption), ends[1]),
    make("div", { className: "track" }, play, control),
  );
  return () => {
    data.ends.forEach(({ src, label }, i) => {
      if (ends[i].firstChild.src !== src) ends[i].firstChild.src = src;
      ends[i].firstChild.alt = ends[i].lastChild.textContent = label;
    });
    const [from, to] = data.ends;
    const share = (control.value = view.values.morph) / 100;
    const between = (part, i) => (1 - share) * (from[part][i] ?? 0) + share * (to[part][i] ?? 0);
    const pixels = build((row) => between("weights", row));
    face.show((pixel) => pixels[pixel] + between("residual", pixel));
    caption.textContent = `${view.values.morph}% of the way`;
  };
}
