"""The frame around every page: navigation, shared settings, and what happens when a page fails."""

import logging
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from facecore.arrays import silent
from facecore.errors import FacecoreError
from facecore.ui import sidebar
from facecore.ui.state import browser_store, housekeeping, jobs, streamlit_private
from facecore.ui.state.visitor import Visitor
from facecore.ui.views import report
from facecore.ui.warm_up import warm_up
from facecore.ui.widgets import components, keeping, show, uploads
from facecore.ui.workspace import Workspace


class Entry(NamedTuple):
    group: str
    name: str  # of the script, and so of the URL
    title: str
    icon: str
    invitation: str
    needs: sidebar.Needs = sidebar.Needs()


IN_GREY = sidebar.Needs(takes_colour=False)
PAGES = [
    Entry("See", "overview", "Overview", "grid_view", "start again with the photos"),
    Entry("See", "eigenfaces", "Eigenfaces", "face", "see the eigenfaces"),
    Entry("See", "variance", "Variance", "show_chart", "how many of them matter?"),
    Entry(
        "Play",
        "reconstruct",
        "Reconstruct",
        "auto_fix_high",
        "rebuild a face from them",
        sidebar.Needs(0),
    ),
    Entry("Play", "face_space", "Face space", "scatter_plot", "move through face space"),
    Entry(
        "Recognise",
        "identify",
        "Identify",
        "person_search",
        "put a name to a face",
        IN_GREY._replace(named_only=True),
    ),
    Entry("Recognise", "people", "People", "group_add", "add your own people", IN_GREY),
    Entry(
        "Understand",
        "accuracy",
        "Accuracy",
        "target",
        "how often is it right?",
        sidebar.Needs(named_only=True),
    ),
    Entry(
        "Understand", "how_it_works", "How it works", "school", "the method, step by step", IN_GREY
    ),
]

_run = threading.local()
_log = logging.getLogger("facecore")


def run() -> None:
    visitor = Visitor.current()
    if not visitor.page or streamlit_private.came_through_history():
        visitor.view.follow(st.query_params.to_dict())
    # Before `st.navigation`, so that turning the page makes one step in the browser's history.
    st.query_params.from_dict(visitor.view.link())

    st.set_page_config(page_icon=show.ICON, layout="wide")
    st.logo(show.LOGO, icon_image=show.ICON, size="large")
    groups: dict[str, list[st.Page]] = {}
    for entry in PAGES:
        groups.setdefault(entry.group, []).append(_page(entry))
    page = st.navigation(groups, expanded=True)
    entry = next(entry for entry in PAGES if entry.title == page.title)
    if visitor.page != page.title:
        streamlit_private.free_uploads()
    visitor.page = page.title

    with (storage := st.container()):
        _redraw_on_reconnection()
        # These pages open without a Plotly chart, and have one in the next tab.
        components.mend_streamlit(
            streamlit_private.plotly_scripts() * (entry.group == "Understand"), visitor.sent_to_top
        )
    status, notices = st.empty(), st.empty()
    with _guard(visitor):
        uploads.finish(visitor, status)
        with storage:
            ready = browser_store.keep()
        if not ready:
            keeping.loading()
            return
        with storage:
            keeping.news(visitor)
        workspace = sidebar.draw(visitor, status, entry.needs)
        # Each fails in its own place, and leaves the other standing.
        with _guard(visitor):
            _draw(page, workspace)
        with st.sidebar, _guard(visitor):
            report.button(workspace)
    _tell(visitor, notices)
    if visitor.view.link() != st.query_params.to_dict():
        st.query_params.from_dict(visitor.view.link())

    following = PAGES[(PAGES.index(entry) + 1) % len(PAGES)]
    label = f"**Next: {following.invitation}**"
    st.page_link(
        _page(following), label=label, icon=":material/arrow_forward:", icon_position="right"
    )
    streamlit_private.drop_private_widgets()
    housekeeping.start(warm_up)


def open_page(title: str, lead: str) -> Workspace:
    """Every page starts here.

    On a cold server, Streamlit runs a deep link's page without app.py. Then we run the frame,
    which runs the page again.
    """
    if getattr(_run, "workspace", None) is None:
        run()
        st.stop()
    st.title(title, anchor=False)
    st.markdown(lead)
    return _run.workspace


@st.fragment(run_every=24 * 3600)
def _redraw_on_reconnection() -> None:
    """A browser that comes back asks for a whole run only if the page has a timer.

    Without one it would keep the old page, whose session may be gone.
    """


def _page(entry: Entry) -> st.Page:
    icon = f":material/{entry.icon}:"
    return st.Page(
        f"pages/{entry.name}.py", title=entry.title, icon=icon, default=entry == PAGES[0]
    )


def _draw(page: st.Page, workspace: Workspace) -> None:
    _run.workspace = workspace
    try:
        # A visitor's own faces and models would be held in memory all the while they queued.
        with jobs.turn(silent) if workspace.private else jobs.one_turn():
            page.run()
    finally:
        _run.workspace = None


def _tell(visitor: Visitor, place: DeltaGenerator) -> None:
    notes = list(visitor.notices)
    if refused := [f"`{name}`" for name in visitor.view.refused if name.isidentifier()]:
        notes.append(f"The value for {', '.join(refused)} made no sense here, so it was reset.")
        notes += visitor.view.refused.values()
    if visitor.problem:
        with place:
            show.problem(visitor.problem)
    elif notes:
        place.info(" ".join(notes), icon=":material/info:")
    for text in visitor.toasts:
        st.toast(text)
    visitor.notices, visitor.toasts, visitor.problem, visitor.view.refused = [], [], "", {}


@contextmanager
def _guard(visitor: Visitor) -> Iterator[None]:
    try:
        yield
    except FacecoreError as error:
        show.problem(str(error))
    except Exception as error:
        # A message may quote a name, so it is logged only for a visitor who has given none.
        private = visitor.people or visitor.upload_round or streamlit_private.has_uploads()
        frames = "".join(traceback.format_tb(error.__traceback__))
        _log.error("%s%s", frames, type(error).__name__ if private else repr(error))
        show.problem(
            "Something went wrong on this page, and nothing was lost. Try other settings, or tell "
            "the host, whose log has the details."
        )
