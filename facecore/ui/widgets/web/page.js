// A finger on the knob of Streamlit's slider may be about to scroll. The slider hears of its
// movement only once that has gone sideways.
let landedAt = null;

function takeHold({ pointerType, target, clientX }) {
  window.facecoreHeldSlider = target.closest?.("[data-testid=stSlider]") ?? null;
  landedAt = pointerType === "touch" && window.facecoreHeldSlider ? clientX : null;
}

function holdBack(event) {
  if (landedAt === null) return;
  if (Math.abs(event.clientX - landedAt) > 16) landedAt = null;
  else event.stopImmediatePropagation();
}

// Tells the drawings of each step of the held slider. Its key, "components 17" say, stands in a class.
// Any other change is Streamlit's own drawing, which may show an old value for a moment.
function announce(changes) {
  for (const { target } of changes.filter(({ target }) => window.facecoreHeldSlider?.contains(target))) {
    const name = target.closest("[class*=st-key-]")?.className.match(/st-key-([a-z_]+)-\d+/)?.[1];
    if (name) dispatchEvent(new CustomEvent("facecore-slide", { detail: { name, value: target.valueAsNumber } }));
  }
}

// Streamlit fetches a large script only when a chart needs it. It lies beside the main one.
function preload(name) {
  const href = new URL(name, document.querySelector("script[type=module][src]").src).href;
  if (document.querySelector(`link[href="${href}"]`)) return;
  document.head.append(Object.assign(document.createElement("link"), { rel: "modulepreload", href }));
}

export default function ({ data }) {
  const { scripts, toTop } = unpack(data);
  scripts.forEach((name) => setTimeout(preload, 1000, name));
  if (novelty("top", toTop) > 0) document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
  if (window.facecoreHeldSlider !== undefined) return;
  const letGo = () => (window.facecoreHeldSlider = null);
  letGo();
  for (const start of ["pointerdown", "keydown"]) addEventListener(start, takeHold, true);
  addEventListener("pointermove", holdBack, true);
  for (const end of ["pointerup", "pointercancel", "keyup", "popstate"]) addEventListener(end, letGo, true);
  new MutationObserver(announce).observe(document.body, { subtree: true, attributeFilter: ["aria-valuetext"] });
}
