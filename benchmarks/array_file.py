"""From an array file of 2,414 faces of 32x32 to its scree plot, in the library and on the page."""

import io
import tempfile
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy.io import loadmat, savemat
from sklearn.decomposition import PCA

from benchmarks.protocols import DATA
from benchmarks.timing import duration, fastest, seconds, table
from facecore import Eigenfaces, load_dataset
from facecore.explain.chart_files import chart_file
from facecore.explain.variance_charts import scree
from scripts import driver

FACES, COMPONENTS, TARGET_SECONDS = 2414, 400, 1


def arrays_table() -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = _write(Path(folder) / "YaleB_32x32.mat")
        assert np.allclose(_ours(path), _peer(path), rtol=1e-3)
        peer, ours = (fastest(lambda job=job: job(path), 3) for job in (_peer, _ours))
        opening, drawing = _on_the_page(path)
    rows = [
        ["`loadmat`, scikit-learn and Matplotlib, told the layout", duration(peer), ""],
        ["the library, to a PNG file", duration(ours), _verdict(ours)],
        ["the page: from choosing the file until it says how it was read", duration(opening), ""],
        ["and from there to the scree plot", duration(drawing), _verdict(opening + drawing)],
    ]
    return table(["way", "time", "target"], rows)


def _verdict(taken: float) -> str:
    return f"{TARGET_SECONDS} s in all" + ", missed" * (taken > TARGET_SECONDS)


def _write(path: Path) -> Path:
    """As Deng Cai's file of that name: Yale B, filled up with mirrored and shifted copies."""
    yale = load_dataset(DATA / "yale_b", shape=(32, 32))
    images = np.concatenate([yale.images, yale.images[..., ::-1], np.roll(yale.images, 1, 1)])
    people = np.unique(yale.labels, return_inverse=True)[1]
    arrays = {"fea": images.swapaxes(1, 2).reshape(-1, 1024), "gnd": np.tile(people, 3)[:, None]}
    savemat(
        path, {name: 1.0 * array[:FACES] for name, array in arrays.items()}, do_compression=True
    )
    return path


def _peer(path: Path) -> np.ndarray:
    rows = loadmat(path)["fea"].astype(np.float32)
    model, figure = PCA(COMPONENTS, svd_solver="covariance_eigh").fit(rows), Figure()
    figure.add_subplot().plot(model.explained_variance_)
    figure.savefig(io.BytesIO())
    return model.explained_variance_[:10]


def _ours(path: Path) -> np.ndarray:
    model = Eigenfaces(COMPONENTS).fit(load_dataset(path).vectors)
    chart = scree(model.explained_variance_, model.explained_variance_ratio_, 100, False)
    chart_file(chart, path.name, "png")
    return model.explained_variance_[:10]


def _on_the_page(path: Path) -> tuple[float, float]:
    def opened() -> None:
        page.locator("input[type=file]").set_input_files(path)
        page.get_by_text(f"{FACES:,} faces of 32x32").first.wait_for()

    def drawn() -> None:
        driver.nav_link(page, "Variance").click()
        page.locator(".drawing canvas").nth(1).wait_for()

    with driver.dashboard() as server, driver.chromium() as browser:
        page = driver.visit(browser.new_page(), f"{server.url}/variance")
        driver.go_to(page, "People")
        opening = seconds(opened)
        driver.saved(page)
        return opening, seconds(drawn)
