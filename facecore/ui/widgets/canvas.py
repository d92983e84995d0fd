"""The live canvas. Python prepares the arrays here, and web/ draws them as the visitor drags."""

import base64
import hashlib
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, cast

import numpy as np
import streamlit as st

from facecore.arrays import Floats, Numbers
from facecore.data.face import as_bytes, resized
from facecore.explain import pictures, walkthrough, wording
from facecore.explain.chart import Cells, Chart
from facecore.explain.wording import counted
from facecore.ui import models
from facecore.ui.state.view import within
from facecore.ui.state.visitor import Visitor
from facecore.ui.widgets import components, controls, picker, show
from facecore.ui.widgets.picker import Pick
from facecore.ui.workspace import Workspace

MOST_PIXELS = 26_000  # of a larger face, every second pixel is drawn, or every third ...
MOST_NUMBERS = 40_000_000  # the same, of a larger basis
MIXER_SLIDERS = 10
MAP_PHOTOS = 600
TILE_SIDE = 54  # a JPEG has room for a row of 1,200 such

_DRAWINGS = ("rebuild", "mixer", "morph", "map", "toy", "gallery", "heat_map", "variance")
_CANVAS = components.component("parts", "view", "plot", *_DRAWINGS, "canvas", css="canvas")


class _Asset(NamedTuple):
    slot: str
    source: object  # whatever decides its content
    build: Callable[[], bytes]


def rebuild(workspace: Workspace, image: Numbers) -> None:
    model, step = models.eigenfaces(workspace), _step(workspace)
    errors = model.reconstruction_errors(image)
    own = errors * workspace.unit
    photo = models.prepared(workspace, image)[::step, ::step]
    fields = {
        "photo": base64.b64encode(as_bytes(photo).tobytes()).decode(),
        "weights": models.weights_of(workspace, image),
        "errors": errors.round(2),
        "readouts": _readouts(workspace, own),
        "ends": [wording.error(own[0], workspace.unit), wording.error(own[-1], workspace.unit)],
        "gain": pictures.RESIDUAL_GAIN,
        "frames": pictures.build_up_counts(model.n_components_),
    }
    values = {"components": workspace.components}
    _mount("rebuild", fields | _size(workspace), {}, values, _basis(workspace))


def _readouts(workspace: Workspace, errors: Floats) -> list[str]:
    """For 0, 1, ... components."""
    faces, unit = workspace.faces, workspace.unit
    pixels, numbers = counted(math.prod(faces.shape), "pixel"), faces.images[0].size
    pixels += " × 3 colours" * faces.colour

    def readout(count: int, error: float) -> str:
        text = f"Error {wording.error(error, unit)}" + " grey levels" * (unit == 1)
        if count:
            text += f" · {pixels} to {counted(count, 'weight')}"
            text += f", a compression of {numbers / count:,.{int(numbers < 10 * count)}f} to 1"
        return text

    return [readout(*pair) for pair in enumerate(errors.tolist())]


def mixer(workspace: Workspace, weights: Floats) -> None:
    """The view's "mix" holds the sliders that were moved, as in "2:-1.5,5:0.3"."""

    def checked(text: str) -> str:
        for row, deviations in (part.split(":") for part in text.split(",")):
            within(1, MIXER_SLIDERS)(row), within(-3.0, 3)(deviations)
        return text

    model = models.eigenfaces(workspace)
    count = min(MIXER_SLIDERS, model.n_components_)
    fields = {
        "spreads": np.sqrt(model.explained_variance_[:count]),
        "thumbnails": [show.eigenface_uri(workspace, index) for index in range(count)],
    }
    live = {"weights": weights}
    _mount(
        "mixer",
        fields | _size(workspace),
        live,
        {"mix": controls.view().get("mix", "", checked)},
        _basis(workspace),
    )


def morph(workspace: Workspace, picks: Sequence[Pick], detail: bool) -> None:
    """With `detail` each end keeps its residual, so that the morph ends in the photos."""

    def end(pick: Pick) -> dict[str, Any]:
        weights = models.weights_of(workspace, pick.image)[: workspace.components]
        rebuilt = models.eigenfaces(workspace).inverse_transform([weights])
        residual = models.prepared(workspace, pick.image) - rebuilt.reshape(pick.image.shape)
        step = _step(workspace)
        return {
            "label": pick.label,
            "src": show.uri(pick.image),
            "weights": weights,
            "residual": residual[::step, ::step].round().astype(int).ravel() if detail else [],
        }

    values = {"morph": controls.view().get("morph", 50, within(0, 100))}
    live = {"ends": [end(pick) for pick in picks]}
    _mount("morph", _size(workspace), live, values, _basis(workspace))


def face_map(
    workspace: Workspace,
    axes: Sequence[int],
    uploads: Sequence[Pick],
    pick: Pick,
    neighbours: Sequence[int],
    thumbnails: bool,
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
    names, tokens = workspace.photo_labels(), picker.photo_tokens(workspace)
    labels = [*(names[i] for i in sample), *(u.label for u in uploads), *(names[i] for i in extra)]
    tile = pictures.fitting(faces.shape, TILE_SIDE, TILE_SIDE)
    images = [*(faces.images[i] for i in sample), *(upload.image for upload in uploads)]
    live = {
        "points": points.astype(float).round(3),
        "labels": labels,
        "axes": [f"Component {axis + 1}" for axis in axes],
        "tokens": [
            *(tokens[i] for i in sample),
            *(upload.token for upload in uploads),
            *(tokens[i] for i in extra),
        ],
        "neighbours": [labels.index(names[i]) for i in neighbours],
        "kin": np.flatnonzero(faces.labels[sample] == (pick.person or "")),
        "uploaded": list(range(len(sample), len(images))),
        "thumbnails": thumbnails,
    }
    source = workspace.selection.key, [_digest(upload.image.tobytes()) for upload in uploads]
    sheet = _Asset(
        "sheet",
        source,
        lambda: show.jpeg(np.hstack([resized(as_bytes(i), tile[::-1]) for i in images])),
    )
    values = {
        "face": pick.token,
        "turn": controls.view().get("turn", 30, within(-180, 180)),
        "tilt": controls.view().get("tilt", 20, within(-90, 90)),
    }
    _mount("map", {"tile": tile, "tiles": len(images)}, live, values, sheet)


def toy(points: Floats) -> None:
    shares = walkthrough.variance_by_angle(points)
    best, reach = int(shares.argmax()), np.linalg.norm(points, axis=1).max()
    values = {"angle": controls.view().get("angle", (best + 70) % 180, within(0, 179))}
    _mount("toy", {"points": points / reach, "shares": shares, "best": best}, {}, values)


def variance(workspace: Workspace, held: Chart, scree: Chart, target: int, log: bool) -> None:
    """These two charts, with all that a slider can ask of them."""

    def prepare() -> dict[str, Any]:
        needs = {percent: models.count_for(workspace, percent) for percent in range(50, 101)}
        shares, eigenvalues = (
            np.asarray(held.columns["share"]),
            np.asarray(scree.columns["eigenvalue"]),
        )
        return {
            "held": shares.round(5),
            "heldTexts": [wording.share(share) for share in shares],
            "shares": scree.columns["share"],
            "eigenvalues": [wording.eigenvalue(value) for value in eigenvalues],
            "levels": {
                percent: {
                    "share": percent / 100,
                    "count": count,
                    "text": f"{percent}% takes {count}",
                }
                for percent, count in needs.items()
                if count
            },
            "alts": [held.title, scree.alt],
        }

    fixed = workspace.keep(("variance", models.fitted_count(workspace)), prepare)
    _mount("variance", fixed, {"log": log}, {"components": workspace.components, "target": target})


def gallery(tiles: Mapping[int, show.Tile], name: str, chosen: int) -> None:
    """Pictures by their numbers. Selecting one writes its number to the view's `name`."""
    shown = [[number, show.source(t), t.title, t.detail, t.alt] for number, t in tiles.items()]
    _mount("gallery", {"tiles": shown, "name": name}, {}, {name: chosen})


def heat_map(chart: Chart, best: tuple[int, int], components: int, neighbours: int) -> None:
    """The chart of every setting. Selecting a cell chooses its setting."""
    cells = cast(Cells, chart.cells)
    fields = {
        "src": show.uri(pictures.cells_picture(cells)),
        "accuracy": (100 * cells.values.T).round(1),
        "best": best,
        "scale": f"From dark blue, {cells.low:.0%} or less, to yellow, {cells.high:.1%}",
    }
    _mount("heatMap", fields, {}, {"components": components, "neighbours": neighbours})


def _mount(
    drawing: str,
    fixed: dict[str, Any],
    live: dict[str, Any],
    values: Mapping[str, object],
    asset: _Asset | None = None,
) -> None:
    """A change in `fixed` builds the drawing again; one in `live` only draws it again.

    `values` are the entries of the view that its controls show, and that they may write.
    """
    state, sent, key = st.session_state, Visitor.current().assets, f"private canvas {drawing}"

    def hear() -> None:
        message = state[key].get("changes")
        if message and message["serial"] > state.get(f"{drawing} heard", 0):
            state[f"{drawing} heard"] = message["serial"]
            for name in values.keys() & message["values"].keys():
                write = picker.choose if name == "face" else controls.view().set
                write(name, message["values"][name])

    fields = fixed | live
    fields |= {"drawing": drawing, "identity": _digest(components.pack(fixed))}
    fields |= {"values": values, "heard": state.get(f"{drawing} heard", 0)}
    payload = b""
    if asset:
        asset_id = _digest(repr(asset.source).encode())
        fields |= {"slot": asset.slot, "assetId": asset_id}
        if sent.get(asset.slot) != asset_id:
            payload, sent[asset.slot] = asset.build(), asset_id
    _CANVAS(
        key=key,
        data=components.pack(fields | {"stamp": components.stamp()}, payload),
        on_missing_change=sent.clear,
        on_changes_change=hear,
    )


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _step(workspace: Workspace) -> int:
    numbers = workspace.faces.images[0].size * models.eigenfaces(workspace).n_components_
    excess = max(np.prod(workspace.faces.shape) / MOST_PIXELS, numbers / MOST_NUMBERS)
    return math.ceil(excess**0.5)


def _size(workspace: Workspace) -> dict[str, int]:
    height, width = (math.ceil(side / _step(workspace)) for side in workspace.faces.shape)
    rows, channels = models.eigenfaces(workspace).n_components_, 3 if workspace.faces.colour else 1
    return {"width": width, "height": height, "channels": channels, "rows": rows}


def _basis(workspace: Workspace) -> _Asset:
    def build() -> bytes:
        model, step = models.eigenfaces(workspace), _step(workspace)
        mean = model.mean_.reshape(workspace.image_shape)[::step, ::step]
        rows = model.components_.reshape(-1, *workspace.image_shape)[:, ::step, ::step]
        scales = np.array([max(row.max(), -row.min(), 1e-9) for row in rows]) / 32767
        whole = np.empty(rows.shape, "<i2")
        for row, scale, target in zip(rows, scales, whole, strict=True):
            target[:] = np.rint(row / scale)
        return b"".join([mean.astype("<f4").tobytes(), scales.astype("<f4").tobytes(), whole.data])

    return _Asset("basis", (workspace.key, models.fitted_count(workspace)), build)
