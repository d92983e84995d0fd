"""The dashboard and the command, timed as a visitor meets them."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.protocols import DATA
from benchmarks.timing import duration, fastest, peak_megabytes, seconds, table
from facecore.methods import METHODS, usable_methods
from scripts import driver
from scripts.driver import FACECORE, settle, visit

# The clock runs in the page: from the visitor's last input, through a run of the script, to the
# frame after the page's last change. Only the main area counts, since that is the result.
STOPWATCH = """starts => {
    const watch = window.watch = {};
    for (const kind of starts)
        addEventListener(kind, event => watch.start ??= event.timeStamp, true);
    const changed = () => requestAnimationFrame(() => {
        watch.end = performance.now();
        if (watch.start) watch.first ??= watch.end;
    });
    window.observer?.disconnect();
    window.observer = new MutationObserver(changed);
    const main = document.querySelector('[data-testid=stMain]');
    const canvases = [...main.querySelectorAll('*')].flatMap(element => element.shadowRoot ?? []);
    for (const root of [main, ...canvases]) observer.observe(root, {
        subtree: true, childList: true, characterData: true, attributeFilter: ['src', 'd', 'width'],
    });
    addEventListener('load', changed, true);
}"""
FRAME_RATE = """async slider => {
    const start = performance.now();
    for (let frame = 0; frame < 120; frame++) {
        slider.value = (frame * 7) % slider.max;
        slider.dispatchEvent(new Event('input'));
        await new Promise(requestAnimationFrame);
    }
    return 120_000 / (performance.now() - start);
}"""
ROUNDS = 3
BY_THE_DEFAULT = "view=Mistakes&tested=Hybrid"  # which has the network describe every face

Control = Callable[[Page, int], None]


def slider(label: str) -> Control:
    def move(page: Page, step: int) -> None:
        widget = page.get_by_test_id("stSlider").filter(has_text=label).first
        box = widget.bounding_box()
        share = (0.11, 0.95, 0.25)[step]  # each clear of the knob, where a click does nothing
        thumb = widget.get_by_role("slider").locator("../..").bounding_box()
        page.mouse.click(box["x"] + box["width"] * share, thumb["y"] + thumb["height"] / 2)

    return move


def stepper(label: str) -> Control:
    def increase(page: Page, step: int) -> None:
        widget = page.get_by_test_id("stNumberInput").filter(has_text=label)
        widget.get_by_role("button", name="Increment").click()

    return increase


def next_page(page: Page, step: int) -> None:
    page.get_by_test_id("stPagination").get_by_role("button").last.click()


def camera(page: Page, step: int) -> None:
    page.get_by_text("Use the camera").click()


# For each page, a control that changes its main result.
CONTROLS: dict[str, Control] = {
    "Overview": next_page,
    "Eigenfaces": stepper("Eigenface"),
    "Variance": slider("Variance target"),
    "Reconstruct": slider("Components"),
    "Face space": stepper("Up"),
    "Identify": slider("Strangers who may"),
    "People": camera,
    "Accuracy": slider("Neighbours"),
    "How it works": slider("Components"),
}
# The sliders that only pick from what is computed, so that a drawing follows them as they move.
LIVE = [
    ("Variance", "Variance target"),
    ("Variance", "Components"),
    ("Reconstruct", "Components"),
    ("Accuracy", "Components"),
    ("Accuracy", "Neighbours"),
]
PICKS = [("Accuracy", "a cell"), ("Face space", "a face")]


def live_response(page: Page, label: str) -> float:
    """Seconds from a step of a held slider until the drawing shows it."""
    widget = page.get_by_test_id("stSlider").filter(has_text=label).first
    box, knob, times = widget.bounding_box(), widget.get_by_role("slider").locator("../.."), []
    knob.hover()
    height = knob.bounding_box()["y"]
    page.mouse.down()
    for share in (0.95, 0.15, 0.85, 0.05, 0.4):
        page.evaluate(STOPWATCH, ["pointermove"])
        page.mouse.move(box["x"] + box["width"] * share, height)
        page.wait_for_function("watch.end > watch.start")
        page.wait_for_timeout(200)  # for any later change
        times.append(page.evaluate("watch.end - watch.start") / 1000)
    page.mouse.up()
    settle(page)
    return statistics.median(times)


def picking_response(page: Page) -> float:
    """Seconds from a click on the page's drawing until it shows the choice."""
    drawing, times = page.get_by_role("application"), []
    box = drawing.bounding_box()
    for share in (0.3, 0.6, 0.4, 0.7, 0.5):
        place = {"x": box["width"] * share, "y": box["height"] * (1 - share)}
        drawing.hover(position=place)
        response(page, partial(drawing.click, position=place))
        times.append(page.evaluate("watch.first - watch.start") / 1000)
    return statistics.median(times)


def response(page: Page, act: Callable[[], object]) -> float:
    """Seconds from the visitor's action until the page is drawn."""
    page.evaluate(STOPWATCH, ["pointerup", "change"])
    act()
    page.wait_for_function("watch.end > watch.start")
    settle(page)
    return page.evaluate("watch.end - watch.start") / 1000


def median_response(page: Page, control: Control) -> float:
    return statistics.median(response(page, partial(control, page, i)) for i in range(ROUNDS))


def new_page(browser: Browser) -> Page:
    return browser.new_page(viewport={"width": 1400, "height": 900})


def plain_response(browser: Browser) -> float:
    """Without Streamlit's collection after each run, like our pages."""
    port = driver.free_port()
    line = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        str(Path(__file__).with_name("plain_page.py")),
    ]
    line += [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    line += ["--browser.gatherUsageStats=false", "--runner.postScriptGC=false"]
    # From another folder, so that it has Streamlit's defaults and not our configuration.
    with driver.listening(
        line, port, cwd=tempfile.gettempdir(), stdout=subprocess.DEVNULL
    ) as server:
        page = new_page(browser)
        page.goto(server.url)
        page.get_by_alt_text("The face").wait_for()
        return median_response(page, slider("Components"))


def tour(page: Page, laps: int) -> dict[str, tuple[float, float, float]]:
    """For each page: seconds for the first visit, for a control, and for a later switch to it."""
    titles = [*list(CONTROLS)[1:], "Overview"]
    first = {title: response(page, driver.nav_link(page, title).click) for title in titles}
    control = {}
    for title in titles:
        driver.go_to(page, title)
        if title == "How it works":
            page.get_by_role("tab", name="A name").click()
            settle(page)
        control[title] = median_response(page, CONTROLS[title])
    later = [
        {title: response(page, driver.nav_link(page, title).click) for title in titles}
        for _ in range(laps)
    ]
    return {
        title: (first[title], control[title], min((lap[title] for lap in later), default=0))
        for title in CONTROLS
    }


@contextmanager
def started(browser: Browser, *arguments: str) -> Iterator[tuple[float, Page, driver.Server]]:
    """A new server and a page on it, with the seconds from the command to the first picture."""
    page, start = new_page(browser), time.perf_counter()
    with driver.dashboard(*arguments) as server, page:
        page.goto(server.url, wait_until="commit")
        page.wait_for_function(
            "document.querySelector('figure img')", timeout=driver.PATIENCE_MILLISECONDS
        )
        taken = time.perf_counter() - start
        page.wait_for_timeout(2000)  # a visitor looks before they click
        yield taken, page, server


def pages_table() -> str:
    with driver.chromium() as browser:
        plain = plain_response(browser)
        with started(browser) as (_, page, _):
            small, live = tour(page, laps=1), {}
            for title, label in LIVE:
                driver.go_to(page, title)
                live[f"{title}: {label}"] = live_response(page, label)
            for title, thing in PICKS:
                driver.go_to(page, title)
                live[f"{title}: {thing}"] = picking_response(page)
        with started(browser, str(DATA / "lfw")) as (opening, page, server):
            describing = seconds(lambda: visit(page, f"{server.url}/accuracy?{BY_THE_DEFAULT}"))
            large = tour(visit(page, server.url), laps=0)
            adding = _add_and_learn(visit(page, server.url), DATA / "georgia_tech/s05")
            for method in (METHODS[name].title for name in usable_methods()):
                visit(page, f"{server.url}/accuracy?view=Mistakes&tested={method}")
                visit(page, f"{server.url}/identify?method={method}")
            peak = peak_megabytes(server.pid)
    header = ["page", "control", "against the plain page", "switch", "first visit"]
    rows = [
        [
            title,
            duration(control),
            f"{plain / control:.1f}x",
            duration(switch),
            duration(first),
            duration(large[title][1]),
            duration(large[title][0]),
        ]
        for title, (first, control, switch) in small.items()
    ]
    drawn = [[name, duration(taken), f"{plain / taken:.1f}x"] for name, taken in live.items()]
    return (
        f"{table([*header, 'LFW: control', 'LFW: first visit'], rows)}\n\n"
        f"{table(['drawn in the browser', 'each step', header[2]], drawn)}\n\n"
        f"The plain page took {duration(plain)}. LFW opened in {duration(opening)}, and describing "
        f"its faces took {duration(describing)}. Adding a person to it, until Identify had learned "
        f"them, took {duration(adding)}. The server peaked at {peak:,.0f} MB with every page and "
        "method used."
    )


def waits_table() -> str:
    people = sorted((DATA / "georgia_tech").iterdir())
    with driver.chromium() as browser:
        starts = []
        for _ in range(3):
            with started(browser) as (taken, _, _):
                starts.append(taken)
        with started(browser) as (_, page, _):
            driver.go_to(page, "Reconstruct")
            rate = page.get_by_role("slider", name="in the reconstruction").evaluate(FRAME_RATE)
            driver.go_to(page, "Identify")
            additions = [_add_and_learn(page, person) for person in people[:3]]
    with tempfile.TemporaryDirectory() as folder:
        model = f"{folder}/model.npz"
        _command("train", "-o", model)
        identify = fastest(lambda: _command("identify", model, str(people[0] / "01.jpg")))
    rows = [
        ["`facecore app` to the first picture", duration(statistics.median(starts)), "3 s"],
        ["`facecore --help`", duration(fastest(lambda: _command("--help"))), "200 ms"],
        ["`facecore identify`, one uncropped photo", duration(identify), "1.5 s"],
        [
            "five photos uploaded, until all five methods on Identify have learned them",
            duration(statistics.median(additions)),
            "1 s",
        ],
        ["dragging the Reconstruct slider", f"{rate:.0f} frames a second", "60"],
    ]
    return table(["wait", "measured", "target"], rows)


def _add_and_learn(page: Page, person: Path) -> float:
    driver.go_to(page, "People")
    files = [
        {
            "name": f"{person.name}/{path.name}",
            "mimeType": "image/jpeg",
            "buffer": path.read_bytes(),
        }
        for path in sorted(person.iterdir())[:5]
    ]
    adding = response(page, lambda: driver.upload(page, files))
    return adding + response(page, driver.nav_link(page, "Identify").click)


def _command(*arguments: str) -> None:
    subprocess.run([*FACECORE, *arguments], check=True, capture_output=True)
