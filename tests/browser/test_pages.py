import io
import re
import zipfile

import pytest
from PIL import Image
from playwright.sync_api import expect

from scripts.driver import dashboard, go_to, settle
from tests.browser.conftest import downloaded

RESULTS = {
    "": "280 + 120",
    "eigenfaces": "18.20% of the variance",
    "variance": "89 components",
    "reconstruct": "a compression of 103 to 1",
    "face_space": "Its neighbours",
    "identify": "That is right.",
    "people": "Nobody here yet",
    "accuracy": "112 of 120",
    "how_it_works": "Turn the axis",
}
MAIN_PICTURE = "img[alt]:not([alt*=ogo]), canvas, .js-plotly-plot, [data-testid=stFileUploader]"


def chart_file(page, kind):
    page.get_by_role("button", name=re.compile("Download|Cumulative")).first.click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name=kind).click()
    return download.value.path().read_bytes()


@pytest.mark.parametrize("path", ["accuracy", "reconstruct"])
def test_a_deep_link_opens_on_a_cold_server(visitor, path):
    with dashboard() as cold:
        page = visitor(f"{cold.url}/{path}")
        expect(page.get_by_text(RESULTS[path])).to_be_visible()
        expect(page.get_by_test_id("stSidebarNav")).to_contain_text("Understand")


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (820, "light"), (390, "dark")])
def test_each_page_opens_on_a_result_that_fits_and_leads_to_the_next(
    server, visitor, width, scheme
):
    page = visitor(server.url, width, 844, color_scheme=scheme)
    main = page.get_by_test_id("stMain")
    for path, result in RESULTS.items():
        expect(page).to_have_url(f"{server.url}/{path}")
        expect(main).to_contain_text(result)
        settle(page)
        expect(main.locator(MAIN_PICTURE).first).to_be_in_viewport(ratio=0.99)
        assert main.evaluate("main => main.scrollWidth <= main.clientWidth")
        assert not main.locator("img:not([alt]), img[alt=''], [data-testid=stException]").count()
        stretch = "all => all.map(i => i.width / i.height / (i.naturalWidth / i.naturalHeight))"
        assert all(0.95 < s < 1.05 for s in main.locator("img").evaluate_all(stretch))
        main.get_by_role("link", name="Next:").click()
    assert all(url.startswith((server.url, "data:", "blob:")) for url in page.requests)


@pytest.mark.parametrize("width", [1280, 390])
def test_reading_on_opens_the_next_chapter_at_its_start(server, visitor, width):
    page = visitor(f"{server.url}/how_it_works", width, 720)
    for chapter, first in [("1–3", "1. A photo"), ("4–7", "4. The cov"), ("8–10", "8. Project")]:
        page.get_by_role("button", name=f"Read on: {chapter}").click()
        heading = page.get_by_role("heading", name=first)
        expect(heading).to_be_visible()
        settle(page)
        expect(heading).to_be_in_viewport()


def test_shared_settings_come_from_the_url_and_survive_a_page_switch(server, visitor):
    page = visitor(f"{server.url}/variance?train_percent=50&seed=3")
    button = page.get_by_role("button", name=re.compile(r"Use \d+ components"))
    count = re.search(r"\d+", button.inner_text())[0]
    button.click()
    expect(page.get_by_text(f"{count} of 199")).to_be_visible()
    go_to(page, "Accuracy")
    expect(page.get_by_text(f"of 200, with {count} components")).to_be_visible()
    assert {f"components={count}", "train_percent=50", "seed=3"} <= set(re.split("[?&]", page.url))
    expect(page.get_by_text("made no sense")).to_have_count(0)


def test_nonsense_in_the_url_falls_back_with_a_notice(server, visitor):
    page = visitor(f"{server.url}/accuracy?components=-4&size=9999x9999&distance=<b>x&seed=1e99")
    expect(page.get_by_text("112 of 120")).to_be_visible()
    expect(page.get_by_text("made no sense")).to_contain_text("seed, size, components, distance")


def test_a_confusion_cell_opens_its_photos(server, visitor):
    page = visitor(f"{server.url}/accuracy?view=Mistakes")
    expect(page.get_by_text("8 mistakes")).to_be_visible()
    box = page.locator(".scatterlayer .point").nth(5).bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page.locator(".hovertext")).to_contain_text("s5 named s18")
    page.mouse.down()
    page.mouse.up()
    expect(page.get_by_text("s5 named s18: 1 photo")).to_be_visible()
    expect(page.get_by_alt_text("s18 name given")).to_be_visible()
    assert b'"s5","s18",1' in chart_file(page, "CSV")
    page.reload()
    page.get_by_role("button", name="Show all mistakes").click()
    expect(page.get_by_text("8 mistakes")).to_be_visible()
    expect(page).to_have_url(f"{server.url}/accuracy?view=Mistakes")


def test_a_chart_downloads_with_its_source(server, visitor):
    page = visitor(f"{server.url}/variance?seed=3")
    source = "AT&T faces: 400 photos of 40 people, 92x112; training on 70%"
    expect(page.get_by_text(source)).to_be_visible()
    for kind, mark in [("CSV", source), ("SVG", "AT&T faces"), ("CSV", "280 train")]:
        assert mark in chart_file(page, kind).decode().replace("&amp;", "&")
        settle(page)
    assert Image.open(io.BytesIO(chart_file(page, "PNG"))).width == 1400


def test_downloads(server, visitor):
    page = visitor(f"{server.url}/eigenfaces?components=12")
    with zipfile.ZipFile(io.BytesIO(downloaded(page, "zip of PNGs"))) as archive:
        assert len(archive.namelist()) == 13
        assert Image.open(archive.open("eigenface_012.png")).size == (92, 112)
    go_to(page, "Reconstruct")
    assert Image.open(io.BytesIO(downloaded(page, "GIF"))).n_frames == 13
    assert Image.open(io.BytesIO(downloaded(page, "Picture"))).size == (92, 112)
    assert not [url for url in page.requests if url.startswith(f"{server.url}/media/")]
