// The cumulative curve and the scree plot, with Python's words for every count and every target.
function variance(root, data, view) {
  const held = sharePlot(view, "components", data.alts[0], ["Components kept", "Variance that they hold"], () => ({
    shares: data.held,
    span: [0, 1.03],
    filled: true,
    level: data.levels[view.values.target],
    text: (count) => `With ${count}: ${data.heldTexts[count - 1]} of the variance`,
  }));
  const scree = sharePlot(view, "components", data.alts[1], ["Component", "Its share of the variance"], () => ({
    shares: data.shares,
    span: data.log ? null : [0, 1.05 * data.shares[0]],
    log: data.log,
    filled: true,
    text: (count) => `Number ${count} has the eigenvalue ${data.eigenvalues[count - 1]}`,
  }));
  root.append(make("div", { className: "plots tall" }, held, scree));
  return () => (held.redraw(), scree.redraw());
}
