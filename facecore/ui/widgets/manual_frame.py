"""Framing a face by hand, where the detector missed it."""

from collections.abc import Callable

import streamlit as st

from facecore.data.face import HEIGHT, WIDTH, Face
from facecore.photos.cropping import looks_like_face, manual_face
from facecore.ui.state.previews import Preview
from facecore.ui.state.visitor import Visitor
from facecore.ui.widgets import controls, show
from facecore.ui.widgets.actions import action

SLIDERS = SIZE, ACROSS, DOWN, TURN = [f"private frame {n}" for n in ("size", "x", "y", "turn")]


def manual_frame(
    visitor: Visitor,
    preview: Preview,
    use: Callable[[Face], None],
    leave_out: Callable[[], None] | None = None,
) -> None:
    photo, key = preview.photo(), f"private frame {id(preview)}"
    height, width = (side * photo.scale for side in photo.pixels.shape)
    picture, sliders = st.columns([3, 2])
    with sliders, st.grid(2, min_column_width=130):
        size = controls.slider("Size of the frame", SIZE, 5, 100, 60, format="%d%%")
        across = controls.slider("Left to right", ACROSS, 0, 100, 50, format="%d%%")
        down = controls.slider("Top to bottom", DOWN, 0, 100, 50, format="%d%%")
        degrees = controls.slider("Turn", TURN, -180, 180, 0, step=5, format="%d°")
    tall = max(min(height, width * HEIGHT / WIDTH) * size / 100, 4)
    wide = tall * WIDTH / HEIGHT
    left, top = width * across / 100 - wide / 2, height * down / 100 - tall / 2
    face = manual_face(photo, (round(left), round(top), round(wide), round(tall)), degrees)

    def done(act: Callable[[], None]) -> None:
        act()
        visitor.view.drop(*SLIDERS)

    with picture:
        frame = (
            f"left:{left / width:.1%};top:{top / height:.1%};width:{wide / width:.1%};"
            f"height:{tall / height:.1%};rotate:{degrees}deg;border:2px solid {show.WARM}"
        )
        st.html(
            '<div style="position:relative;overflow:hidden;'
            f'max-width:{260 * width / height:.0f}px">'
            f'<img src="{preview.uri()}" alt="The photo, with the frame to crop" '
            'style="display:block;width:100%;border-radius:.4rem">'
            f'<div style="position:absolute;border-top-width:7px !important;{frame}"></div></div>'
        )
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            with st.container(width=70):
                show.tiles([show.Tile(face.portrait(2 * HEIGHT), "", alt="What is in the frame")])
            st.caption(
                "This looks like a face."
                if looks_like_face(face.crop)
                else "Frame the face from hair to chin, with the thick edge on top."
            )
    with sliders, st.container(horizontal=True):
        action("Use this crop", f"{key} use", lambda: done(lambda: use(face)), type="primary")
        if leave_out:
            action("Leave it out", f"{key} leave", lambda: done(leave_out))
