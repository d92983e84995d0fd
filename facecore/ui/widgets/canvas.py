"""The live canvas. Python prepares the arrays here, and web/ draws them as the visitor drags."""

import base64
import hashlib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import streamlit as st

from facecore.arrays import Floats
from facecore.explain import pictures, walkthrough
from facecore.photos.images import resized
from facecore.ui import models
from facecore.ui.state.visitor import Visitor
from facecore.ui.widgets import components, show
from facecore.ui.widgets.picker import Pick
from facecore.ui.workspace import Workspace

MOST_PIXELS = 26_000  # of a larger face, every second pixel is drawn
MIXER_SLIDERS = 10
MAP_PHOTOS = 600
TILE_HEIGHT = 56

_CANVAS = components.component(
    "parts", "rebuild", "mixer", "morph", "map", "toy", "canvas", css="canvas"
)


class _Asset(NamedTuple):
    slot: str
    source: object  # whatever decides its content
    build: Callable[[], bytes]


def rebuild(workspace: Workspace, pick: Pick) -> None:
    """Releasing the slider sets the shared component count."""
    model, step = models.eigenfaces(workspace), _step(workspace)
    errors = model.reconstruction_errors(pick.image)
    size = pick.image.size
    readouts = [
        f"Error {error:.1f} grey levels"
        + (
            f" · {size:,} pixels to {count} weights, a compression of {size / count:,.0f} to 1"
            if count
            else ""
        )
        for count, error in enumerate(errors)
    ]

    def share(count: object) -> None:
        if isinstance(count, int):
            workspace.visitor.changes["components"] = min(max(count, 1), workspace.most_components)

    photo = models.prepared(workspace, pick.image)[::step, ::step]
    fields = {
        "photo": base64.b64encode(photo.tobytes()).decode(),
        "weights": models.weights_of(workspace, pick.image),
        "errors": errors.round(2),
        "readouts": readouts,
        "gain": pictures.RESIDUAL_GAIN,
    }
    live = {"count": workspace.components, "frames": pictures.build_up_counts(workspace.components)}
    _mount("rebuild", fields | _size(workspace), live, _basis(workspace), share)


def mixer(workspace: Workspace, weights: Floats) -> None:
    model = models.eigenfaces(workspace)
    count = min(MIXER_SLIDERS, model.n_components_)
    fields = {
        "weights": weights,
        "spreads": np.sqrt(model.explained_variance_[:count]),
        "thumbnails": [show.eigenface_uri(workspace, index) for index in range(count)],
    }
    _mount("mixer", fields | _size(workspace), {}, _basis(workspace))


def morph(workspace: Workspace, picks: Sequence[Pick], detail: bool) -> None:
    """With `detail` each end keeps its residual, so that the morph ends in the photos."""

    def end(pick: Pick) -> dict[str, Any]:
        weights, step = models.weights_of(workspace, pick.image), _step(workspace)
        rebuilt = (
            models.eigenfaces(workspace).inverse_transform([weights]).reshape(pick.image.shape)
        )
        residual = (models.prepared(workspace, pick.image) - rebuilt)[::step, ::step]
        return {
            "label": pick.label,
            "src": show.uri(pick.image),
            "weights": weights,
            "residual": residual.round().astype(int).ravel() if detail else [],
        }

    _mount(
        "morph", {"ends": [end(pick) for pick in picks]} | _size(workspace), {}, _basis(workspace)
    )


def face_map(
    workspace: Workspace,
    axes: Sequence[int],
    uploads: Sequence[Pick],
    pick: Pick,
    neighbours: Sequence[int],
    thumbnails: bool,
    choose: Callable[[object], None],
) -> None:
    """An even sample of the photos, then the uploads, then what the selection needs besides."""
    faces, uploads = workspace.faces, uploads[:MAP_PHOTOS]
    sample = np.unique(np.linspace(0, len(faces) - 1, MAP_PHOTOS).astype(int)).tolist()
    needed = [*neighbours, *([] if pick.photo is None else [pick.photo])]
    extra = sorted(set(needed) - set(sample))
    weights = np.vstack(
        [
            models.weights(workspace)[sample],
            *(models.weights_of(workspace, u.image) for u in uploads),
            models.weights(workspace)[extra],
        ]
    )[:, axes]
    points = weights / np.maximum(np.abs(weights).max(axis=0), 1e-9)
    if len(axes) == 3:  # no turn may take a point off the map
        points /= np.linalg.norm(points, axis=1).max()
    names = workspace.photo_labels()
    labels = [*(names[i] for i in sample), *(u.label for u in uploads), *(names[i] for i in extra)]
    tile = TILE_HEIGHT, round(TILE_HEIGHT * faces.shape[1] / faces.shape[0])
    images = [*(faces.images[i] for i in sample), *(upload.image for upload in uploads)]
    live = {
        "points": points.astype(float).round(3),
        "labels": labels,
        "axes": [f"Component {axis + 1}" for axis in axes],
        "selected": labels.index(pick.label) if pick.label in labels else 0,
        "neighbours": [labels.index(names[i]) for i in neighbours],
        "kin": np.flatnonzero(faces.labels[sample] == (pick.person or "")),
        "uploaded": list(range(len(sample), len(images))),
        "thumbnails": thumbnails,
    }
    source = faces.digest, [_digest(upload.image.tobytes()) for upload in uploads]
    sheet = _Asset(
        "sheet", source, lambda: show.jpeg(np.hstack([resized(i, tile) for i in images]))
    )
    _mount("map", {"tile": tile[::-1], "tiles": len(images)}, live, sheet, choose)


def toy(points: Floats) -> None:
    shares = walkthrough.variance_by_angle(points)
    reach = np.linalg.norm(points, axis=1).max()
    _mount("toy", {"points": points / reach, "shares": shares, "best": shares.argmax()}, {})


def _mount(
    view: str,
    fixed: dict[str, Any],
    live: dict[str, Any],
    asset: _Asset | None = None,
    hear: Callable[[object], None] = lambda value: None,
) -> None:
    """A change in `fixed` builds the view again; one in `live` only updates it."""
    sent, key = Visitor.current().assets, f"private canvas {view}"
    fields = (
        fixed
        | live
        | {"view": view, "stamp": components.stamp(), "identity": _digest(components.pack(fixed))}
    )
    payload = b""
    if asset:
        asset_id = _digest(repr(asset.source).encode())
        fields |= {"slot": asset.slot, "assetId": asset_id}
        if sent.get(asset.slot) != asset_id:
            payload, sent[asset.slot] = asset.build(), asset_id
    _CANVAS(
        key=key,
        data=components.pack(fields, payload),
        on_missing_change=sent.clear,
        on_value_change=lambda: hear(st.session_state[key].get("value")),
    )


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _step(workspace: Workspace) -> int:
    return 1 if workspace.faces.images[0].size <= MOST_PIXELS else 2


def _size(workspace: Workspace) -> dict[str, int]:
    height, width = workspace.faces.images[0, :: _step(workspace), :: _step(workspace)].shape
    return {"width": width, "height": height, "rows": models.eigenfaces(workspace).n_components_}


def _basis(workspace: Workspace) -> _Asset:
    def build() -> bytes:
        model, step = models.eigenfaces(workspace), _step(workspace)
        mean = model.mean_.reshape(workspace.faces.shape)[::step, ::step]
        rows = model.components_.reshape(-1, *workspace.faces.shape)[:, ::step, ::step]
        scales = np.maximum(rows.max(axis=(1, 2)), -rows.min(axis=(1, 2))).clip(1e-9) / 32767
        whole = np.empty(rows.shape, "<i2")
        for row, scale, target in zip(rows, scales, whole, strict=True):
            target[:] = np.rint(row / scale)
        return b"".join([mean.astype("<f4").tobytes(), scales.astype("<f4").tobytes(), whole.data])

    return _Asset("basis", workspace.key, build)
