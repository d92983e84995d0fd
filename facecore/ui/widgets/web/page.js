// A finger on the knob of Streamlit's slider may be about to scroll. The slider hears of its
// movement only once that has gone sideways.
let landedAt = null;

function note({ pointerType, target, clientX }) {
  window.facecorePressed = true;
  landedAt = pointerType === "touch" && target.closest?.("[data-testid=stSlider]") ? clientX : null;
}

function holdBack(event) {
  if (landedAt === null) return;
  if (Math.abs(event.clientX - landedAt) > 16) landedAt = null;
  else event.stopImmediatePropagation();
}

// Tells the drawings of each step of a slider. Its key, "components 17" say, stands in a class.
function announce(changes) {
  for (const { target } of changes) {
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
  unpack(data).scripts.forEach((name) => setTimeout(preload, 1000, name));
  if (window.facecorePressed !== undefined) return;
  window.facecorePressed = false;
  addEventListener("pointerdown", note, true);
  addEventListener("pointermove", holdBack, true);
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (window.facecorePressed = false), true);
  new MutationObserver(announce).observe(document.body, { subtree: true, attributeFilter: ["aria-valuetext"] });
}
