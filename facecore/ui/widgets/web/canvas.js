// Mounts the view that Python names. A view is built again only when its identity changes, so a
// slider keeps its focus through a rerun. A large array is an asset: it is sent once and kept here.
const VIEWS = { rebuild, mixer, morph, map, toy };

export default function ({ data, parentElement, setTriggerValue }) {
  const { view, stamp, identity, slot, assetId, payload, ...fields } = unpack(data);
  const assets = (window.facecoreAssets ??= {});
  if (novelty(view, stamp) < 0) return;
  if (payload.length) assets[slot] = { id: assetId, bytes: payload.slice().buffer };

  const old = parentElement.querySelector(".drawing");
  if (old?.identity === identity + assetId) return void old.update(fields);
  if (slot && assets[slot]?.id !== assetId) return void setTriggerValue("missing", slot);

  const root = make("div", { className: "drawing", identity: identity + assetId });
  old ? old.replaceWith(root) : parentElement.append(root);
  root.update = VIEWS[view](root, fields, assets[slot]?.bytes, (value) => setTriggerValue("value", value));
}
