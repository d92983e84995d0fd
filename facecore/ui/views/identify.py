"""The recogniser's answers, as the Identify page shows them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import streamlit as st

from facecore.arrays import Pixels
from facecore.explain import pictures, wording
from facecore.explain.stress import Stress, stressed
from facecore.loading.export import csv_bytes
from facecore.methods import METHODS
from facecore.photos.cropping import looks_like_face
from facecore.recognition.recognizer import Match
from facecore.ui import models
from facecore.ui.state.visitor import Query
from facecore.ui.widgets import components, picker, show
from facecore.ui.widgets.picker import Pick
from facecore.ui.widgets.show import Tile
from facecore.ui.workspace import Workspace

UNKNOWN = "Unknown"
COLUMNS = ["File", "Face", "Name", "Nearest", "Distance", "Threshold", "Problem"]


@dataclass(frozen=True)
class Asking:
    workspace: Workspace
    method: str
    neighbors: int
    rate: float

    def gallery(self, pick: Pick) -> Workspace:
        """An upload is compared with every photo, and a test photo with the training photos."""
        return self.workspace.whole() if pick.photo is None else self.workspace

    def matches(self, picks: Sequence[Pick], images: Sequence[Pixels] = ()) -> list[Match]:
        workspace = self.gallery(picks[0])
        recognizer = models.recognizer(
            workspace, models.settings(workspace, self.method, self.neighbors)
        )
        return recognizer.at_rate(self.rate).match(
            np.stack(images or [pick.image for pick in picks])
        )


def verdict(asking: Asking, pick: Pick) -> Match:
    (match,) = asking.matches([pick])
    if match.name is None:
        note = f"The nearest is {match.nearest}, but not near enough."
        if pick.photo is None and not looks_like_face(pick.image):
            note = "This lies far from face space, so it is probably no face at all."
    elif pick.person is None:
        note = "Near enough to be named."
    else:
        note = "That is right." if match.name == pick.person else "That is wrong."
    if pick.person not in (None, match.name):
        note += f" This is {pick.person}."
    show.verdict(
        Tile(pick.image, "" if pick.person else pick.label, alt=pick.label),
        match.name or UNKNOWN,
        note,
        match.distance,
        match.threshold,
    )
    return match


def nearest_photos(asking: Asking, pick: Pick, match: Match) -> None:
    workspace = asking.gallery(pick)
    faces, train = workspace.faces, workspace.split().train
    voters = match.voters
    tiles = [
        Tile(
            faces.images[train[near.index]],
            near.name,
            wording.number(near.distance) + " · votes" * (near in voters),
            show.ACCENT if near in voters else None,
        )
        for near in match.neighbors
    ]
    st.markdown(f"**The nearest photos** of {len(train):,}, with their distances")
    show.tiles(tiles, max(len(tiles), 5), least=60)
    if METHODS[asking.method].votes:
        tally = Counter(near.name for near in voters).most_common()
        votes = ", ".join(f"{wording.counted(count, 'vote')} for {name}" for name, count in tally)
        st.text(f"Only neighbours within the threshold vote: {votes or 'there are none'}.")
        (rebuilt,) = pictures.reconstructions(
            models.eigenfaces(workspace), pick.image, [workspace.components]
        )
        detail = wording.counted(
            min(workspace.components, models.eigenfaces(workspace).n_components_), "component"
        )
        show.tiles(
            [
                Tile(models.prepared(workspace, pick.image), "The photo"),
                Tile(rebuilt, "What eigenfaces see", detail),
            ],
            most=150,
        )
    if pick.photo in train:
        st.caption(
            "There are no test photos, so this is a training photo. Upload a new one to try it "
            "fairly."
        )
    if np.count_nonzero(faces.labels[train] == match.nearest) < 3:
        st.caption(
            "The nearest person has few photos. More photos help: about five, in different light."
        )


def uploads_answered(asking: Asking) -> list[tuple[Query, list[Match]]]:
    picks = picker.uploads(asking.workspace)
    matches = iter(asking.matches(picks) if picks else [])
    queries = [query for query in asking.workspace.visitor.queries if query.person is None]
    return [(query, list(islice(matches, len(query.faces)))) for query in queries]


def group_photo(answered: list[tuple[Query, list[Match]]], pick: Pick) -> None:
    """If the chosen face is one of several in its photo, a box and an answer for each."""
    for query, matches in answered:
        if query.preview and query.file == pick.file and matches:
            boxes = [
                (face.box, f"{number}. {match.name or UNKNOWN}")
                for number, (face, match) in enumerate(zip(query.faces, matches, strict=True), 1)
            ]
            show.boxed(query.preview, boxes, f"{query.file}, with {len(boxes)} faces marked")


def table(answered: list[tuple[Query, list[Match]]]) -> None:
    rows: list[list[object]] = []
    for query, matches in answered:
        rows += [
            [
                query.file,
                number,
                m.name or "unknown",
                m.nearest,
                round(m.distance, 4),
                round(m.threshold, 4),
                "",
            ]
            for number, m in enumerate(matches, 1)
        ] or [[query.file, None, "", "", None, None, query.error or "no face found"]]
    if len(rows) > 1:
        records = [dict(zip(COLUMNS, row, strict=True)) for row in rows]
        st.dataframe(records, hide_index=True, placeholder="", alt="The answer for each face")
        components.download("Answers as CSV", "answers.csv", lambda: csv_bytes(COLUMNS, rows))


def under_stress(asking: Asking, pick: Pick) -> None:
    picture, controls, verdicts = st.columns([2, 4, 3], gap="medium")
    with controls, st.grid(2, min_column_width=120):
        stress = Stress(
            st.slider("Side light", -100, 100, 60, 5, "%d%%"),
            st.slider("Shift", -20, 20, 0, format="%d%%"),
            st.slider("Rotation", -30, 30, 0, format="%d°"),
            st.slider("Blur", 0.0, 6.0, 0.0, 0.5, "%.1f%%"),
            st.slider("Noise", 0, 60, 0, 5),
            st.slider("Covered patch", 0, 70, 0, 5, "%d%%"),
        )
    image = stressed(pick.image, stress)
    with picture:
        show.tiles([Tile(image, "", alt="The photo under stress")], most=190)
    with verdicts:
        for name, method in METHODS.items():
            (match,) = replace(asking, method=name).matches([pick], [image])
            answer = match.name or f"{UNKNOWN} (nearest: {match.nearest})"
            wrong = pick.person is not None and match.name not in (None, pick.person)
            show.brief_verdict(
                method.title, answer + ", which is wrong" * wrong, match.distance, match.threshold
            )
    st.caption(
        "The crop is changed after its face was aligned, and is not aligned again. Methods that "
        "compare pixels suffer most from light and movement. The mark on each bar is the threshold."
    )
