// A finger on the knob of Streamlit's slider may be about to scroll. The slider hears of its
// movement only once that has gone sideways.
let landedAt = null;

function note({ pointerType, target, clientX }) {
  landedAt = pointerType === "touch" && target.closest?.("[data-testid=stSlider]") ? clientX : null;
}

function holdBack(event) {
  if (landedAt === null) return;
  if (Math.abs(event.clientX - landedAt) > 16) landedAt = null;
  else event.stopImmediatePropagation();
}

export default function () {
  addEventListener("pointerdown", note, true);
  addEventListener("pointermove", holdBack, true);
}
