// The pieces that every view is built from. Text goes in as text, never as HTML.
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// A slider that writes `changesFor(value)` to the view: live while it is held, and for good when it
// is let go. A finger counts only once it moves sideways or lifts, since it may be about to scroll.
function slider(view, name, properties, changesFor) {
  const input = make("input", { type: "range", ariaLabel: name, ...properties });
  let [held, finger] = [false, null];
  input.onpointerdown = ({ pointerType, clientX }) => {
    held = true;
    finger = pointerType === "touch" ? { x: clientX, value: null } : null;
  };
  input.oninput = () => {
    if (finger) return (finger.value = input.valueAsNumber), view.draw();
    view.show(changesFor(input.valueAsNumber));
    if (!held) view.commit(250);
  };
  const accept = () => {
    if (finger?.value != null) view.show(changesFor(finger.value));
    finger = null;
  };
  input.onpointermove = ({ clientX }) => finger && Math.abs(clientX - finger.x) > 16 && accept();
  input.onpointerup = () => (accept(), (held = false), view.commit());
  input.onpointercancel = () => ((held = false), view.commit());
  input.onkeydown = input.onblur = () => (finger = null);
  return input;
}

// Calls `onPoint` for a click and all along a drag, and `onHover` otherwise. A scroll calls neither.
function dragging(canvas, view, onPoint, onHover = () => {}) {
  let start = null;
  canvas.onpointerdown = (event) => {
    start = { x: event.clientX, y: event.clientY, moved: false };
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    if (!start) return onHover(event);
    const [x, y] = [event.clientX - start.x, event.clientY - start.y];
    start.moved ||= event.pointerType === "touch" ? Math.abs(x) > 16 : Math.hypot(x, y) > 5;
    if (start.moved) onPoint(event, start);
  };
  canvas.onpointerup = (event) => (start && onPoint(event, start), (start = null), view.commit());
  canvas.onpointercancel = () => ((start = null), view.commit());
  canvas.onpointerleave = () => view.draw();
}

function panel(picture, caption) {
  return make("figure", {}, picture, make("figcaption", {}, caption));
}

function faceCanvas({ width, height, channels }, description) {
  const canvas = make("canvas", { width, height, role: "img", ariaLabel: description, className: "face" });
  const context = canvas.getContext("2d");
  const image = context.createImageData(width, height);
  image.data.fill(255);
  canvas.show = (levelAt) => {
    const bytes = image.data;
    for (let pixel = 0, at = 0; pixel < width * height; pixel++, at += 4) {
      if (channels === 1) bytes[at] = bytes[at + 1] = bytes[at + 2] = levelAt(pixel);
      else for (let channel = 0; channel < 3; channel++) bytes[at + channel] = levelAt(3 * pixel + channel);
    }
    context.putImageData(image, 0, 0);
  };
  return canvas;
}

// Mean plus weighted basis. It adds only the weights that changed since the last call.
// The asset holds the mean and a scale for each row as float32, and then the rows as int16.
function faceBuilder({ width, height, channels, rows }, asset) {
  const size = width * height * channels;
  const pixels = Float64Array.from(new Float32Array(asset, 0, size));
  const scales = new Float32Array(asset, 4 * size, rows);
  const basis = new Int16Array(asset, 4 * (size + rows));
  const current = new Float64Array(rows);
  return (weightAt) => {
    for (let row = 0; row < rows; row++) {
      const weight = weightAt(row) ?? 0;
      const step = (weight - current[row]) * scales[row];
      current[row] = weight;
      if (step === 0) continue;
      for (let pixel = 0, at = row * size; pixel < size; pixel++) pixels[pixel] += step * basis[at++];
    }
    return pixels;
  };
}

// A button that shows the changes from `film()` in turn, ten a second unless `rate` says otherwise.
function playButton(view, film, rate = 10) {
  const button = make("button", { type: "button", className: "play", textContent: "Play" });
  let request = null;
  button.halt = () => {
    cancelAnimationFrame(request);
    request = null;
    button.textContent = "Play";
  };
  button.onclick = () => {
    if (request !== null) return button.halt(), view.commit();
    button.textContent = "Stop";
    const [frames, start] = [film(), performance.now()];
    const advance = () => {
      const due = button.isConnected ? Math.floor(((performance.now() - start) * rate) / 1000) : Infinity;
      view.show(frames[Math.min(due, frames.length - 1)]);
      if (due < frames.length - 1) request = requestAnimationFrame(advance);
      else button.halt(), view.commit();
    };
    advance();
  };
  return button;
}

// A drawing surface that stays sharp at any size. draw gets CSS pixels and the theme's colours.
function surface(properties, draw) {
  const canvas = make("canvas", { role: "img", ...properties });
  canvas.redraw = () => {
    const { clientWidth: width, clientHeight: height } = canvas;
    if (!width) return;
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const pen = canvas.getContext("2d");
    const style = getComputedStyle(canvas);
    const colour = (name) => style.getPropertyValue(name);
    const [accent, warm] = [colour("--st-primary-color"), colour("--warm")];
    const colours = { ink: style.color, paper: style.backgroundColor, accent, warm };
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `13px ${style.fontFamily}`;
    pen.ink = (style, alpha = 1, lineWidth = 1) =>
      Object.assign(pen, { fillStyle: style, strokeStyle: style, globalAlpha: alpha, lineWidth });
    pen.line = (points) => (pen.beginPath(), points.forEach((point) => pen.lineTo(...point)), pen.stroke());
    pen.dot = ([x, y], radius) => (pen.beginPath(), pen.arc(x, y, radius, 0, 2 * Math.PI), pen.fill());
    pen.label = (text, x, y, textAlign = "left") => Object.assign(pen, { textAlign }).fillText(text, x, y);
    // A label on a patch of paper, so that no line runs through it.
    pen.tag = (text, x, y, textAlign = "left") => {
      const length = pen.measureText(text).width;
      const left = Math.min(Math.max(x - { left: 0, center: length / 2, right: length }[textAlign], 4), width - length - 4);
      pen.ink(colours.paper, 0.85).fillRect(left - 4, y - 13, length + 8, 18);
      pen.ink(colours.ink).label(text, left, y);
    };
    draw(pen, width, height, colours);
  };
  new ResizeObserver(canvas.redraw).observe(canvas);
  return canvas;
}
