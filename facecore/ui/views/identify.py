"""The recogniser's answers, as the Identify page shows them."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from itertools import islice

import numpy as np
import streamlit as st

from facecore.arrays import Pixels
from facecore.data.face import HEIGHT, Face, as_bytes
from facecore.explain import pictures, wording
from facecore.explain.labelled_photo import labelled
from facecore.explain.stress import Stress, stressed
from facecore.loading.export import csv_bytes
from facecore.methods import METHODS, fallback_note
from facecore.photos.quality import poor_photos
from facecore.recognition.recognizer import Match, Recognizer
from facecore.ui import models
from facecore.ui.state import jobs, served_faces
from facecore.ui.state.queries import Query
from facecore.ui.widgets import components, controls, keeping, picker, show, uploads
from facecore.ui.widgets.actions import action, name_field, name_menu
from facecore.ui.widgets.face_grid import thumbnail
from facecore.ui.widgets.picker import Pick
from facecore.ui.widgets.show import Tile
from facecore.ui.workspace import Workspace

UNKNOWN = "Unknown"
COLUMNS = ["File", "Face", "Name", "Nearest", "Distance", "Threshold", "Problem"]
ROWS_A_PAGE = 50
POOR_A_PAGE = 24
WHY_NOT_ASKED = "With many photos, or on a busy server, each takes a while to learn the people."

Answered = list[tuple[Query, list[Match]]]


@dataclass(frozen=True)
class Asking:
    workspace: Workspace
    method: str
    neighbors: int
    rate: float

    def gallery(self, pick: Pick) -> Workspace:
        """An upload is compared with every photo, and a test photo with the training photos."""
        return self.workspace.whole() if pick.photo is None else self.workspace

    def recognizer(self, pick: Pick) -> Recognizer:
        gallery = self.gallery(pick)
        settings = models.settings(gallery, self.method, self.neighbors)
        return models.recognizer(gallery, settings).at_rate(self.rate)

    def match(self, pick: Pick, changed: Pixels | None = None) -> Match:
        return self.recognizer(pick).match([pick.face] if changed is None else changed[None])[0]


def with_names(workspace: Workspace) -> Workspace:
    """The named faces, with a word on what that leaves out."""
    selection, named = workspace.selection, workspace.named()
    if selection.unnamed and (selection.mine or workspace.faces.named.any()):
        remedy = " Give names on the People page." * workspace.private
        waiting = wording.counted(selection.unnamed, "face")
        stand_in = f" The {named.selection.name} stand in for yours." * (
            not selection.served and not named.private
        )
        st.caption(f"This leaves out {waiting} without a name.{stand_in}{remedy}")
    return named


def switched_off(workspace: Workspace) -> None:
    """Say so if the visitor's own people are not among those who can be named."""
    visitor = workspace.visitor
    if not workspace.private and (count := len(visitor.album.people())):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(
                f"Your own {'person is' if count == 1 else f'{count:,} people are'} switched off: "
                f"**Faces** in the sidebar is set to “{served_faces.SERVED}”.",
                width="stretch",
            )
            st.button("Include mine", on_click=visitor.view.drop, args=["faces"])


def fallback() -> None:
    if note := fallback_note():
        st.caption(note)


def verdict(asking: Asking, pick: Pick) -> Match:
    match = asking.match(pick)
    if match.name is None:
        note = f"The nearest is {match.nearest}, but not near enough."
    elif pick.person is None:
        note = "Near enough to be named."
    else:
        note = "That is right." if match.name == pick.person else "That is wrong."
    if pick.person not in (None, match.name):
        note += f" This is {pick.person}."
    portrait = show.uri(pick.face.portrait(3 * HEIGHT), exact=False)
    show.verdict(
        Tile(portrait, pick.label if pick.file else "", alt=pick.label),
        match.name or UNKNOWN,
        note,
        match.distance,
        match.threshold,
    )
    return match


def learn(workspace: Workspace, pick: Pick, match: Match) -> None:
    """Let an uploaded face teach: confirmed, corrected, or as somebody new."""
    album = workspace.visitor.album
    people, key = album.people(), f"private learn {id(pick.face)} {album.revision}"
    teach = partial(album.learn, str(pick.file), pick.face)
    with st.container(horizontal=True, vertical_alignment="center"):
        if person := album.person_of(pick.face):
            differs = workspace.private and match.name != person
            advice = " This method does not agree yet; more photos of them help." * differs
            st.text(f"✓ It is one of the photos of {person}.{advice}")
        elif match.name in people and workspace.private:
            action("Yes, add it", f"{key} yes", partial(teach, str(match.name)), type="primary")
        if people:
            label = "It is someone else" if match.name else "It is one of my people"
            with st.popover(label, key=f"{key} other"):
                name_menu("Who is it?", f"{key} who", people, teach)
        with st.popover("A new person", key=f"{key} new"):
            name_field("Their name", f"{key} name", teach)
        if person and album.edits and album.edits[-1].touches(pick.face):
            keeping.undo_button(workspace.visitor, "page")


def other_methods(asking: Asking, pick: Pick) -> None:
    """A line for each. They are drawn one by one, since a method may first have to learn."""
    asked = False
    for name, method in METHODS.items():
        if name != asking.method and method.usable():
            if not asked and (asking.workspace.selection.is_large or jobs.crowded()):
                asked = controls.toggle("Ask the other methods too", "others", help=WHY_NOT_ASKED)
                if not asked:
                    return
            answer = _answer(replace(asking, method=name).match(pick), pick)
            st.html(
                '<div style="font-size:.9rem;overflow-wrap:anywhere">'
                f'<span style="opacity:.72">{escape(method.title)}:</span> {escape(answer)}</div>'
            )


def nearest_photos(asking: Asking, pick: Pick, match: Match) -> None:
    workspace = asking.gallery(pick)
    faces, train = workspace.faces, workspace.split().train
    voters = match.voters
    tiles = [
        Tile(
            show.uri(faces.faces[train[near.index]].portrait(2 * HEIGHT), exact=False),
            near.name,
            wording.number(near.distance) + " · votes" * (near in voters),
            show.ACCENT if near in voters else None,
        )
        for near in match.neighbors
    ]
    st.markdown(f"**The nearest** of {wording.counted(len(train), 'photo')}, by distance")
    show.tiles(tiles, max(len(tiles), 5), least=60)
    if METHODS[asking.method].votes:
        tally = Counter(near.name for near in voters).most_common()
        votes = ", ".join(f"{wording.counted(count, 'vote')} for {name}" for name, count in tally)
        st.text(f"Only neighbours within the threshold vote: {votes or 'there are none'}.")
        model, count = models.eigenfaces(workspace), models.kept_count(workspace)
        (rebuilt,) = pictures.reconstructions(model, pick.image, [count])
        show.tiles(
            [
                Tile(models.prepared(workspace, pick.image), "The photo"),
                Tile(rebuilt, "What eigenfaces see", wording.counted(count, "component")),
            ],
            most=150,
        )
    if pick.photo in train:
        st.caption("This is a training photo, so it finds itself. Try a new one for a fair test.")
    if np.count_nonzero(faces.labels[train] == match.nearest) < 3:
        st.caption(
            "The nearest person has few photos. More photos help: about five, in different light."
        )


def uploads_answered(asking: Asking) -> Answered:
    picks = picker.uploads(asking.workspace)
    matches = iter(
        asking.recognizer(picks[0]).match([pick.face for pick in picks]) if picks else []
    )
    return [(q, list(islice(matches, len(q.faces)))) for q in asking.workspace.visitor.queries]


def group_photo(answered: Answered, pick: Pick) -> None:
    """If the chosen face is one of several in its photo, a box and an answer for each."""
    for query, matches in answered:
        if query.preview and pick.face in query.faces and len(matches) > 1:
            photo, names = query.preview.photo(), [match.name or UNKNOWN for match in matches]
            marks = [(face.box, name) for face, name in zip(query.faces, names, strict=True)]
            picture = np.asarray(labelled(photo.best, marks, photo.scale))
            alt = f"{query.file}, with {len(marks)} faces marked: {', '.join(names)}"
            tile = Tile(show.uri(picture, exact=False), "", alt=alt)
            show.tiles([tile], most=round(400 * picture.shape[1] / picture.shape[0]))


def missed_face(workspace: Workspace, pick: Pick) -> None:
    for query in workspace.visitor.queries:
        if query.preview and pick.face in query.faces:
            label, key = "Frame a face that was missed", f"missed {id(query)}"
            expander = st.expander(label, key=key, icon=":material/crop:", on_change="rerun")
            if expander.open:
                with expander:
                    uploads.frame_in(workspace.visitor, query)


def table(answered: Answered) -> None:
    """Choosing a row brings its face to the top of the page."""
    rows: list[list[object]] = []
    faces: list[Face | None] = []
    for query, matches in answered:
        faces += query.faces or [None]
        rows += [
            [
                query.file,
                n,
                m.name or "unknown",
                m.nearest,
                round(m.distance, 4),
                round(m.threshold, 4),
                "",
            ]
            for n, m in enumerate(matches, 1)
        ] or [[query.file, None, "", "", None, None, query.error or "no face found"]]
    if len(rows) < 2:
        return
    st.markdown("**Every answer.** Click one to see it above, and to confirm or correct it.")
    slot, shown = st.container(), controls.paged(len(rows), ROWS_A_PAGE, "private answers")
    key = f"private table {id(answered[0][0])} {shown.start}"

    def choose() -> None:
        for row, _ in st.session_state[key].selection.cells:
            if face := faces[shown][row]:
                picker.choose("identify", f"upload {[*filter(None, faces)].index(face) + 1}")

    records = [
        {"Photo": face and thumbnail(face), **dict(zip(COLUMNS, row, strict=True))}
        for face, row in zip(faces[shown], rows[shown], strict=True)
    ]
    slot.dataframe(
        records,
        column_config={"Photo": st.column_config.ImageColumn(width=64)},
        column_order=["Photo", "Name", *(column for column in COLUMNS if column != "Name")],
        row_height=64,
        hide_index=True,
        placeholder="",
        key=key,
        on_select=choose,
        selection_mode="single-cell",
        alt="The answer for each face",
    )
    components.download("Answers as CSV", "answers.csv", lambda: csv_bytes(COLUMNS, rows))


def poor_gallery(workspace: Workspace) -> None:
    """Which of the known photos are hard to know anybody by."""
    faces = workspace.faces
    poor = workspace.whole().work("Checking the photos", None, lambda _: poor_photos(faces.faces))
    if not poor:
        return
    label = f"{wording.counted(len(poor), 'known photo is', 'known photos are')} poor"
    expander = controls.expander(label, "poor", icon=":material/blur_on:")
    if expander.open:
        with expander:
            st.caption(
                "Photos like these make “unknown” a more frequent answer. Add sharp, well-lit "
                "ones of the same people."
            )
            tiles = [
                Tile(thumbnail(faces.faces[i]), f"{faces.labels[i]}: {poor[i]}", faces.files[i])
                for i in list(poor)[controls.paged(len(poor), POOR_A_PAGE, "poor_page")]
            ]
            show.tiles(tiles, 8, least=80, most=110)


def under_stress(asking: Asking, pick: Pick) -> None:
    picture, sliders, verdicts = st.columns([2, 4, 3], gap="medium")
    with sliders, st.grid(2, min_column_width=120):
        stress = Stress(
            controls.slider("Side light", "light", -100, 100, 60, step=5, format="%d%%"),
            controls.slider("Shift", "shift", -20, 20, 0, format="%d%%"),
            controls.slider("Rotation", "rotation", -30, 30, 0, format="%d°"),
            controls.slider("Blur", "blur", 0.0, 6.0, 0.0, step=0.5, format="%.1f%%"),
            controls.slider("Noise", "noise", 0, 60, 0, step=5),
            controls.slider("Covered patch", "patch", 0, 70, 0, step=5, format="%d%%"),
        )
    image = stressed(as_bytes(pick.image), stress)
    with picture:
        show.tiles([Tile(image, "", alt="The photo under stress")], most=190)
    with verdicts:
        for name, method in METHODS.items():
            if method.usable():
                match = replace(asking, method=name).match(pick, image)
                show.brief_verdict(
                    method.title, _answer(match, pick), match.distance, match.threshold
                )
    st.caption(
        "The crop is changed after its face was aligned. Methods that compare pixels suffer most "
        "from light and movement. The mark on each bar is the threshold."
    )


def _answer(match: Match, pick: Pick) -> str:
    wrong = pick.person is not None and match.name not in (None, pick.person)
    return (match.name or f"{UNKNOWN} (nearest: {match.nearest})") + ", which is wrong" * wrong
