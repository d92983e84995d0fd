// The pieces that every view is built from. Text goes in as text, never as HTML.
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function slider(name, properties, onInput) {
  const input = make("input", { type: "range", ariaLabel: name, ...properties });
  input.oninput = () => onInput(input.valueAsNumber);
  return input;
}

function panel(picture, caption) {
  return make("figure", {}, picture, make("figcaption", {}, caption));
}

function faceCanvas({ width, height }, description) {
  const canvas = make("canvas", { width, height, role: "img", ariaLabel: description, className: "face" });
  const context = canvas.getContext("2d");
  const image = context.createImageData(width, height);
  image.data.fill(255);
  canvas.show = (greyAt) => {
    const bytes = image.data;
    for (let pixel = 0, at = 0; pixel < width * height; pixel++, at += 4) {
      bytes[at] = bytes[at + 1] = bytes[at + 2] = greyAt(pixel);
    }
    context.putImageData(image, 0, 0);
  };
  return canvas;
}

// Mean plus weighted basis. It adds only the weights that changed since the last call.
// The asset holds the mean and a scale for each row as float32, and then the rows as int16.
function faceBuilder({ width, height, rows }, asset) {
  const size = width * height;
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

// A button that runs onFrame from 0 to 1. onEnd hears whether it got there.
function playButton(seconds, onFrame, onEnd = () => {}) {
  const button = make("button", { type: "button", className: "play", textContent: "Play" });
  let frame = null;
  button.halt = () => {
    cancelAnimationFrame(frame);
    frame = null;
    button.textContent = "Play";
  };
  button.onclick = () => {
    if (frame !== null) return button.halt(), onEnd();
    button.textContent = "Stop";
    const start = performance.now();
    const advance = () => {
      const share = Math.min((performance.now() - start) / (1000 * seconds), 1);
      onFrame(share);
      if (share < 1 && button.isConnected) frame = requestAnimationFrame(advance);
      else button.halt();
    };
    advance();
  };
  return button;
}

// Tells Python of a value once it has settled, and knows Python's echo of it from a new value.
function outbox(send) {
  let timer;
  let sent = [];
  return {
    post(value, delay = 0) {
      clearTimeout(timer);
      timer = setTimeout(() => (sent.push(value), send(value)), delay);
    },
    isEcho(value) {
      const at = sent.indexOf(value);
      sent = at < 0 ? [] : sent.slice(at + 1);
      return at >= 0;
    },
  };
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
    draw(pen, width, height, colours);
  };
  new ResizeObserver(canvas.redraw).observe(canvas);
  return canvas;
}
