"""A course's assignment, done in the browser alone."""

import io
import re

from PIL import Image
from playwright.sync_api import expect

from scripts.driver import go_to, settle, upload
from tests.browser.conftest import downloaded


def test_the_face_mat_assignment(server, visitor, test_data):
    page = visitor(f"{server.url}/people?split=A+number&train_each=8&neighbours=1&at=7")
    main = page.get_by_test_id("stMain")
    upload(page, test_data / "course_files/face.mat")
    if (add := page.get_by_role("button", name="Add them")).count():
        add.click()
    expect(page).to_have_url(re.compile("faces=Mine"))
    settle(page)
    page.keyboard.press("Escape")

    go_to(page, "Eigenfaces")
    expect(main).to_contain_text("520 photos of 52 people, 46x56")
    assert Image.open(io.BytesIO(downloaded(page, "As one sheet"))).width > 700
    go_to(page, "Variance")
    for figure in ("64 components", "100 of 415", "938,645"):
        expect(main).to_contain_text(figure)
    go_to(page, "Reconstruct")
    page.get_by_label("The same at these counts").fill("10 50 415")
    page.keyboard.press("Enter")
    expect(page.get_by_alt_text("Rebuilt from")).to_have_count(3)
    go_to(page, "Accuracy")
    expect(main).to_contain_text("70 of 104")
    page.get_by_role("tab", name="Mistakes").click()
    expect(main).to_contain_text("34 mistakes")
    page.get_by_role("tab", name="PCA and LDA").click()
    expect(main).to_contain_text("67.3%. On the 51 Fisherfaces")
    settle(page)
    report = downloaded(page, "The whole report").decode()
    assert all(figure in report for figure in ("938,645", "70 of 104", "A success", "A failure"))
    assert "With 7 components and 1 neighbour, " in report
