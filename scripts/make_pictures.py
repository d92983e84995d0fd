"""Make the README's animation and screenshot from the running dashboard.

python -m scripts.make_pictures
"""

import io

from PIL import Image

from facecore.explain.pictures import build_up_counts
from scripts.driver import ROOT, chromium, dashboard, visit

if __name__ == "__main__":
    with dashboard() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1400, "height": 860})
        visit(page, f"{server.url}/eigenfaces?colours=Diverging&eigenface=4")
        page.screenshot(path=ROOT / "docs/dashboard.png")

        visit(page, f"{server.url}/reconstruct")
        slider = page.get_by_role("slider", name="in the reconstruction")
        slider.dispatch_event("pointerdown")  # held, so that the page around it stays as it is
        frames = []
        for count in build_up_counts(279):
            slider.evaluate("(s, n) => { s.value = n; s.dispatchEvent(new Event('input')) }", count)
            frames.append(
                Image.open(io.BytesIO(page.locator(".drawing").screenshot())).convert("RGB")
            )

    palette = frames[len(frames) // 2].quantize(64)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [900, *[110] * (len(rest) - 1), 1600]
    first.save(
        ROOT / "docs/reconstruct.gif", save_all=True, append_images=rest, duration=durations, loop=0
    )
