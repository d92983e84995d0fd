// Mounts the drawing that Python names. A drawing builds its elements and returns a function that
// draws the view's values. It is built again only when its identity changes, so a slider keeps its
// focus through a rerun. A large array is an asset: it is sent once and kept here.
const DRAWINGS = { rebuild, mixer, morph, map, toy, gallery, heatMap, variance };

export default function ({ data, parentElement, setTriggerValue }) {
  const { drawing, stamp, identity, slot, assetId, payload, values, heard, ...fields } = unpack(data);
  const assets = (window.facecoreAssets ??= {});
  const news = novelty(drawing, stamp);
  if (news < 0) return;
  if (payload.length) assets[slot] = { id: assetId, bytes: payload.slice().buffer };

  let root = parentElement.querySelector(".drawing");
  const view = root?.view ?? viewWindow(parentElement);
  view.send = (changes) => parentElement.isConnected && setTriggerValue("changes", changes);
  if (news > 0 || !root) view.hear(values, heard);
  if (root?.identity !== identity + assetId) {
    if (slot && assets[slot]?.id !== assetId) return void setTriggerValue("missing", slot);
    root?.remove();
    root = parentElement.appendChild(make("div", { className: "drawing", identity: identity + assetId, fields, view }));
    view.draw = DRAWINGS[drawing](root, fields, view, assets[slot]?.bytes);
  }
  Object.assign(root.fields, fields);
  view.draw();
}
