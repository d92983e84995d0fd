// A drawing's window on the view record. `values` are Python's, under the changes that it has not
// heard yet. Each change has a serial number, and Python answers with the last one that it heard.
function viewWindow(place) {
  let [unheard, serial, sent, timer] = [{}, 0, 0, null];
  let held = {}; // where Streamlit's own sliders are, while the visitor has not let go
  const view = {
    values: {},
    // Draw a change, but keep it here, as in the middle of a drag.
    show(changes) {
      clearTimeout(timer);
      serial = Math.max(serial + 1, Date.now());
      held = {};
      Object.assign(unheard, changes);
      Object.assign(view.values, changes);
      view.draw();
    },
    // Tell Python of what is shown, unless another change follows within the delay.
    commit(delay = 0) {
      if (sent === serial) return;
      clearTimeout(timer);
      timer = setTimeout(post, delay);
    },
    set: (changes, delay) => (view.show(changes), view.commit(delay)),
    hear(values, heard) {
      if (heard >= serial) unheard = {};
      if (!window.facecoreHeldSlider) held = {};
      view.values = { ...values, ...unheard, ...held };
    },
  };
  function post() {
    sent = serial;
    view.send({ serial, values: { ...unheard } });
    timer = setTimeout(repeat, 1000);
  }
  // A message is lost with the connection, or with a run that is cut short.
  function repeat() {
    if (!place.isConnected || !Object.keys(unheard).length) return;
    if (atRest()) post();
    else timer = setTimeout(repeat, 1000);
  }
  // Those sliders tell Python themselves, but only on release. page.js tells of every step.
  const follow = ({ detail: { name, value } }) => {
    if (!place.isConnected) return removeEventListener("facecore-slide", follow);
    if (name in view.values) (view.values[name] = held[name] = value), view.draw?.();
  };
  addEventListener("facecore-slide", follow);
  return view;
}
