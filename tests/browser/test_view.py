"""The page, its controls and its URL show one view, whatever the visitor does."""

import io
import os
import random
import re
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from facecore import Eigenfaces, holdout
from scripts.driver import (
    PATIENCE_MILLISECONDS,
    add_person,
    dashboard,
    free_port,
    go_to,
    settle,
    visit,
)
from tests.browser.conftest import downloaded
from tests.samples import encoded

WALKS = int(os.environ.get("FACECORE_TEST_WALKS", "1"))
PAGES = ["Eigenfaces", "Variance", "Reconstruct", "Face space", "Accuracy", "How it works"]
KEEP_SOCKET = """window.WebSocket = class extends WebSocket {
    constructor(...all) { super(...all); window.socket = this; }
}"""
# All that a visitor can see, but for which of the sidebar's folds are open.
SHOWN = """() => {
    const main = document.querySelector('[data-testid=stMain]');
    const shadows = [...main.querySelectorAll('*')].flatMap(element => element.shadowRoot ?? []);
    const roots = [main, document.querySelector('[data-testid=stSidebarUserContent]'), ...shadows];
    const all = selector => roots.flatMap(root => [...root.querySelectorAll(selector)]);
    const hash = text => [...text].reduce((sum, c) => (31 * sum + c.charCodeAt(0)) | 0, 0);
    return [
        ...main.innerText.split('\\n'),
        ...all('.drawing').map(drawing => drawing.innerText),
        ...all('input').map(input => `${input.ariaLabel}: ${input.value} ${input.checked}`),
        ...all('[aria-selected=true],[aria-checked=true],[aria-pressed=true]').map(e=>e.innerText),
        ...all('img').map(image => hash(image.src)),
        ...all('.drawing canvas').map(canvas => hash(canvas.toDataURL())),
    ];
}"""
CONTROLS = (
    "[data-testid=stSlider] [role=group], .drawing input, .drawing canvas:not(.face, .curve), "
    ".gallery button, [role=tab][aria-selected=false], [role=radio][aria-checked=false], "
    "[data-testid=stCheckbox] label:not(:has-text('camera')), "
    "[data-testid=stNumberInputStepUp]:enabled, "
    "[data-testid=stSelectbox] input, [data-testid=stPagination] button:enabled"
)


@pytest.fixture(scope="module")
def small(browser, faces, tmp_path_factory):
    """A server whose every evaluation is quick."""
    folder = tmp_path_factory.mktemp("small")
    for index in range(80):
        picture = encoded(faces.images[index, ::2, ::2], "PNG")
        (folder / f"{faces.labels[index]}_{index}.png").write_bytes(picture)
    with dashboard(str(folder)) as server:
        yield server


def query(page):
    return {name: values[0] for name, values in parse_qs(urlsplit(page.url).query).items()}


def sidebar_slider(page, name):
    return page.get_by_test_id("stSidebar").get_by_role("slider", name=name)


def slide(page, slider, value):
    """By the keyboard, from the lower end."""
    slider.press("Home")
    for _ in range((value - int(slider.get_attribute("min"))) // int(slider.get_attribute("step"))):
        slider.press("ArrowRight")
    page.wait_for_timeout(300)  # Streamlit's slider waits for further keys
    settle(page)


def use_a_control(page, chance):
    area = page.get_by_test_id(chance.choice(["stMain"] * 3 + ["stSidebarUserContent"]))
    control = chance.choice(area.locator(CONTROLS).filter(visible=True).all())
    box, text = control.bounding_box(), control.evaluate("e => e.ariaLabel ?? e.innerText")
    place = {
        "x": box["width"] * chance.uniform(0.1, 0.9),
        "y": box["height"] * chance.uniform(0.4, 0.6),
    }
    control.click(position=place)
    if control.evaluate("e => e.role === 'combobox'"):
        expect(page.get_by_role("option").first).to_be_visible()
        chance.choice(page.get_by_role("option").all()[:4]).click()
    return text


def reconnect(page):
    page.evaluate("window.lost = window.socket; window.socket.close()")
    page.wait_for_function("window.socket !== window.lost && window.socket.readyState === 1")


@pytest.mark.parametrize("seed", range(WALKS))
def test_at_every_step_of_a_random_walk_the_link_repeats_the_page(small, visitor, seed):
    chance, page, witness = random.Random(seed), visitor(small.url), visitor(small.url)
    page.add_init_script(KEEP_SOCKET)
    page.reload()
    settle(page)
    history, steps = [page.url], []
    moves = ["page", "control", "control", "back", "control", "reload", "control", "reconnect"]
    for move in ["page", *chance.sample(moves * 2, 14)]:
        if move == "back" and len(history) > 1:
            history.pop()
            page.go_back()
        elif move == "page":
            go_to(page, move := chance.choice(PAGES))
        elif move == "reload":
            page.reload()
        elif move == "reconnect":
            reconnect(page)
        else:
            if not sidebar_slider(page, "person's photos").is_visible():
                page.get_by_text("Training and test photos").click()
                settle(page)
            move = use_a_control(page, chance)
        steps.append(move)
        page.mouse.move(0, 0)
        settle(page)
        if move in ("back", "reload", "reconnect"):
            assert page.url == history[-1], steps
        history += [page.url] * (page.url != history[-1])
        assert "went wrong" not in page.content(), steps
        visit(witness, page.url)
        for _ in range(60):  # a drawing's script loads after its page is drawn
            if (shown := page.evaluate(SHOWN)) == (repeated := witness.evaluate(SHOWN)):
                break
            page.wait_for_timeout(250)
        assert shown == repeated, (page.url, steps)


def test_the_slider_and_the_figure_agree_after_the_page_had_nothing_to_show(server, visitor):
    page = visitor(f"{server.url}/accuracy?components=2")
    page.get_by_text("Training and test photos").click()
    share, count = sidebar_slider(page, "person's photos"), sidebar_slider(page, "Components")
    slide(page, count, 1)
    slide(page, share, 100)
    slide(page, count, 4)
    slide(page, share, 70)
    expect(page.get_by_text("of 120, with 4 components")).to_be_visible()
    expect(count).to_have_value("4")
    assert query(page) == {"components": "4"}


def test_back_moves_the_face_with_the_sidebar_and_a_capped_count_outlasts_a_reload(server, visitor):
    page = visitor(f"{server.url}/reconstruct?components=400")
    page.get_by_role("slider", name="in the reconstruction").fill("8")
    expect(sidebar_slider(page, "Components")).to_have_value("8")
    for move in (page.go_back, page.reload):
        move()
        expect(page.get_by_text("279 components", exact=True)).to_be_visible()
        expect(sidebar_slider(page, "Components")).to_have_value("279")
        expect(page.get_by_text("279 components, and not 400")).to_be_visible()
        assert query(page) == {"components": "400"}


def test_at_no_components_the_picture_is_the_mean_face(server, visitor, faces):
    page = visitor(f"{server.url}/reconstruct")
    page.get_by_role("slider", name="in the reconstruction").press("Home")
    expect(sidebar_slider(page, "Components")).to_have_value("0")
    settle(page)
    mean = Eigenfaces(1).fit(faces.vectors[holdout(faces).train]).mean_
    picture = np.asarray(Image.open(io.BytesIO(downloaded(page, "Picture"))))
    assert np.abs(picture.ravel() - mean).max() <= 0.51
    settle(page)
    assert Image.open(io.BytesIO(downloaded(page, "GIF"))).n_frames == 1


def test_stop_does_not_shorten_the_next_play(server, visitor):
    page = visitor(f"{server.url}/reconstruct?components=60")
    drawing = page.locator(".drawing")
    drawing.get_by_role("button", name="Play").click()
    drawing.get_by_role("button", name="Stop").click()
    expect(sidebar_slider(page, "Components")).not_to_have_value("60")
    drawing.get_by_role("button", name="Play").click()
    expect(sidebar_slider(page, "Components")).to_have_value("60")


def test_the_mix_and_the_chosen_face_outlast_other_settings(server, visitor):
    page = visitor(f"{server.url}/face_space?explore=Mixer&start=A+photo&face=58")
    page.get_by_role("slider", name="Component 2").fill("-1.5")
    expect(page).to_have_url(re.compile("mix=2%3A-1.5"))
    page.get_by_text("Training and test photos").click()
    slide(page, sidebar_slider(page, "Components"), 3)
    slide(page, sidebar_slider(page, "person's photos"), 90)
    expect(page.get_by_role("combobox", name="Face", exact=True)).to_have_value(
        "s6, photo 8 (training)"
    )
    expect(page.get_by_role("slider", name="Component 2")).to_have_value("-1.5")


def test_a_cell_of_the_heat_map_and_a_tile_of_the_gallery_can_be_chosen(server, visitor):
    page = visitor(f"{server.url}/accuracy")
    best = re.search(r"best here is (\S+), with (\d+) components and 1 ", page.inner_text("body"))
    cells = page.get_by_role("application")
    box = cells.bounding_box()
    x = 40 + (box["width"] - 50) * (int(best[2]) - 0.5) / 279
    cells.click(position={"x": x, "y": box["height"] - 48})
    expect(page.get_by_text(f"Eigenfaces get {best[1]} right")).to_be_visible()
    assert query(page) == {"components": best[2], "neighbours": "1"}

    visit(page, f"{server.url}/eigenfaces?basis=Fisherfaces")
    page.get_by_role("button", name="Fisherface 5").click()
    expect(page.locator("figcaption").get_by_text("Fisherface 5")).to_be_visible()


@pytest.mark.parametrize(
    ("path", "label", "reading"),
    [
        ("variance", "Components", "With {}:"),
        ("reconstruct", "Components", "{} components"),
        ("accuracy", "Components", "Components {}, neighbours 3"),
        ("accuracy", "Neighbours", "Components 100, neighbours {}"),
    ],
)
def test_a_drawing_follows_streamlits_slider_while_it_is_held(
    server, visitor, path, label, reading
):
    page = visitor(f"{server.url}/{path}")
    slider = page.get_by_test_id("stSlider").get_by_role("slider", name=label)
    before, knob = slider.input_value(), slider.locator("../..")
    knob.hover()
    page.mouse.down()
    page.mouse.move(knob.bounding_box()["x"] + 70, knob.bounding_box()["y"], steps=3)
    expect(slider).not_to_have_value(before)
    expect(page.locator(".drawing")).to_contain_text(reading.format(slider.input_value()))
    assert query(page) == {}
    page.mouse.up()
    expect(page).to_have_url(re.compile(f"{label.lower()}={slider.input_value()}$"))
    page.go_back()
    expect(page.locator(".drawing")).to_contain_text(reading.format(before))


def test_a_drawing_ignores_a_slider_that_nobody_holds(server, visitor):
    page = visitor(f"{server.url}/variance")
    # After Back, Streamlit may show the old value once more before it replaces the slider.
    sidebar_slider(page, "Components").evaluate(
        "slider => slider.ariaValueText = slider.value = 184"
    )
    expect(page.locator(".drawing")).to_contain_text("With 100:")


def test_plotly_is_fetched_before_a_tab_needs_it(server, visitor):
    page = visitor(server.url)
    with page.expect_response(re.compile("PlotlyChart")) as fetched:
        go_to(page, "Accuracy")
    assert fetched.value.ok
    expect(page.locator(".js-plotly-plot")).to_have_count(0)


def test_on_the_map_the_face_on_top_is_the_one_selected(server, visitor):
    page = visitor(f"{server.url}/face_space")
    # The selected face is drawn last and largest. Where it lies is where the last picture goes.
    page.evaluate("""() => {
        const draw = CanvasRenderingContext2D.prototype.drawImage;
        CanvasRenderingContext2D.prototype.drawImage = function (...all) {
            window.top_box = all.slice(5);
            draw.apply(this, all);
        };
    }""")
    canvas = page.get_by_role("application")
    canvas.press("ArrowRight")
    expect(page).to_have_url(re.compile("face=2$"))
    settle(page)
    x, y, width, height = page.evaluate("window.top_box")
    for across, down in [(0.08, 0.08), (0.92, 0.08), (0.08, 0.92), (0.92, 0.92)]:
        canvas.click(position={"x": x + across * width, "y": y + down * height})
        expect(page.locator(".legend output")).to_have_text("s1, photo 2 (training)")


@pytest.mark.parametrize(
    ("path", "name"), [("variance", "Variance target"), ("reconstruct", "in the reconstruction")]
)
def test_on_a_phone_a_scroll_leaves_a_slider_alone_and_a_slide_moves_it(
    server, visitor, path, name
):
    page = visitor(f"{server.url}/{path}", 390, 700, has_touch=True, is_mobile=True)
    main, touches = page.get_by_test_id("stMain"), page.context.new_cdp_session(page)
    slider = main.get_by_role("slider", name=name)
    before = slider.input_value()

    def swipe(from_knob, across, down):
        main.evaluate("main => main.scrollTo(0, 0)")
        settle(page)
        box = (slider.locator("../..") if path == "variance" else slider).bounding_box()
        share = 0.5 if path == "variance" else 0.37
        x, y = box["x"] + share * box["width"] + from_knob, box["y"] + box["height"] / 2
        for step, kind in enumerate(["touchStart", *["touchMove"] * 10]):
            point = {"x": x + across * step / 10, "y": y + down * step / 10}
            touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        touches.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        settle(page)

    for from_knob in (-60, 0):
        swipe(from_knob, 20, -120)
        assert main.evaluate("main => main.scrollTop") > 0
        assert (slider.input_value(), query(page)) == (before, {})
    swipe(0, -60, 5)
    assert int(slider.input_value()) < int(before)
    assert list(query(page).values()) == [slider.input_value()]


def test_a_stopped_run_leaves_no_progress_bar(server, visitor):
    page = visitor(server.url)
    page.goto(f"{server.url}/accuracy?view=Other+splits&tested=Fisherfaces&scheme=Leave+one+out")
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("progressbar")).to_be_hidden()
    page.get_by_role("tab", name="Settings").click()
    expect(page.get_by_text("112 of 120")).to_be_visible()


def test_after_a_restart_the_view_stands_and_every_control_works(visitor, photos):
    port = free_port()
    with dashboard(port=port) as server:
        page = visitor(f"{server.url}/people")
        add_person(page, "Bo", photos(2, 1, 2))
        visit(page, f"{server.url}/reconstruct?face=58")
        slider = page.get_by_role("slider", name="in the reconstruction")
        slider.fill("30")
        expect(sidebar_slider(page, "Components")).to_have_value("30")
        settle(page)
    expect(page.locator("[data-test-connection-state=CONNECTED]")).to_be_hidden()
    slider.fill("20")  # while nobody listens
    old = sidebar_slider(page, "Components").element_handle()
    with dashboard(port=port):
        page.wait_for_function("old => !old.isConnected", arg=old, timeout=PATIENCE_MILLISECONDS)
        expect(page.get_by_text("402 photos of 41 people")).to_be_visible()
        settle(page)
        expect(sidebar_slider(page, "Components")).to_have_value(slider.input_value())
        settle(page)
        slide(page, sidebar_slider(page, "Components"), 3)
        expect(page.get_by_text("3 components", exact=True)).to_be_visible()
        assert query(page) == {"components": "3", "face": "58"}


def test_a_control_works_in_the_very_moment_when_the_browsers_storage_answers(server, visitor):
    def press(control):
        control.evaluate("control => (facecoreStore.send('nudge', Date.now()), control.click())")

    page = visitor(f'{server.url}/accuracy?view=Mistakes&cell=["s5", "s18"]')
    press(page.get_by_role("button", name="Show all mistakes"))
    expect(page.get_by_text("Select a cell to see its photos")).to_be_visible()
    with page.expect_download():
        press(page.get_by_role("button", name="Each person as CSV"))
    settle(page)
    press(page.get_by_role("radio", name="Fisherfaces"))
    expect(page).to_have_url(re.compile("tested=Fisherfaces"))
