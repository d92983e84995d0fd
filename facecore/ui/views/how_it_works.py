"""The method in ten steps, on the faces that are loaded."""

from collections.abc import Callable

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from facecore.arrays import Floats, Pixels
from facecore.explain import pictures, walkthrough, wording
from facecore.limits import MEGABYTE
from facecore.linalg.neighbors import distances, nearest, vote
from facecore.linalg.pca import gram_matrix
from facecore.ui import models
from facecore.ui.state import served_faces
from facecore.ui.widgets import canvas, charts, show
from facecore.ui.widgets.picker import Pick
from facecore.ui.widgets.show import Tile
from facecore.ui.workspace import Workspace

SAMPLE = 300  # the most photos in a picture of a matrix, or in the live check


def step(number: int, title: str, text: str, formula: str) -> DeltaGenerator:
    """Writes a step, and gives the place for its picture."""
    st.subheader(f"{number}. {title}", anchor=False)
    picture, words = st.columns([4, 5], gap="medium", vertical_alignment="center")
    words.markdown(text)
    words.latex(formula)
    return picture


def photos(workspace: Workspace, pick: Pick) -> None:
    (height, width), n = workspace.faces.shape, len(workspace.split().train)
    photo, mean = (
        models.prepared(workspace, pick.image),
        pictures.as_picture(models.mean(workspace), workspace.faces.shape),
    )
    with step(
        1,
        "A photo is a list of numbers",
        f"Read its {height} rows of {width} pixels one after another. That makes it one point in a "
        f"space of **d = {photo.size:,}** dimensions.",
        rf"x = ({', '.join(map(str, photo.ravel()[:4]))}, \dots, {photo[-1, -1]})",
    ):
        rows = np.tile(photo[height // 2 : height // 2 + 3].ravel(), (width // 6, 1))
        show.tiles([Tile(photo, "", alt=pick.label)], most=150)
        show.tiles([Tile(rows, "Three of its rows, end to end")], most=400)
    with step(
        2,
        "The mean face",
        f"Average the **n = {n:,}** training photos, pixel by pixel. Test photos take no part.",
        r"\mu = \frac{1}{n} \sum_{i=1}^{n} x_i",
    ):
        show.tiles([Tile(mean, "", alt="The mean face")], most=150)
    with step(
        3,
        "Centre the photos",
        "Take the mean from each one, and stack what is left as the rows of a matrix **A**, "
        f"{n:,} × {photo.size:,}.",
        r"A_i = x_i - \mu",
    ):
        offsets = _sample(workspace)[:: max(n // 3, 1)][:3] - models.mean(workspace)
        show.tiles(
            [
                Tile(pictures.signed_picture(row, photo.shape), "", alt="A centred photo")
                for row in offsets
            ],
            3,
        )


def components(workspace: Workspace, pick: Pick) -> None:
    (height, width), model = workspace.faces.shape, models.eigenfaces(workspace)
    n, d, sample = len(workspace.split().train), height * width, _sample(workspace)
    with step(
        4,
        "The covariance is too large",
        "We want the directions in which the photos vary most: the eigenvectors of the "
        f"covariance. It is {d:,} × {d:,}, or **{4 * d * d / MEGABYTE:,.0f} MB**, and yet at most "
        f"{min(n - 1, d):,} "
        "of its eigenvalues are above zero.",
        r"C = \frac{1}{n-1} A^\top A",
    ):
        row = sample.reshape(-1, height, width)[:, height // 2]
        _matrix(
            np.cov(row.T), f"The part of C for one row of pixels: 1 in {height**2:,} of its entries"
        )
    with step(
        5,
        "The Gram matrix is small",
        f"Compare photos with photos instead: **{n:,} × {n:,}**, or {4 * n * n / MEGABYTE:,.1f} "
        "MB. Multiply its "
        r"eigenvalue equation by $A^\top$, and each eigenvector $u$ turns into one of $C$: an "
        r"eigenface."
        + " With more photos than pixels, as here, the covariance is the smaller one, and is used."
        * (n > d),
        r"\begin{gathered} A A^\top u = s\,u \\ A^\top A\,(A^\top u) = s\,(A^\top u) \\ "
        r"v = A^\top u / \sqrt{s}, \quad \lambda = s/(n-1) \end{gathered}",
    ):
        _matrix(
            workspace.keep("gram", lambda: gram_matrix(sample)),
            f"{len(sample)} photos against each other; orange is alike",
        )
    with step(
        6,
        "The SVD gives the same vectors",
        r"Write $A = U \Sigma V^\top$ with orthonormal $U$ and $V$. In each product the inner "
        r"pair cancels. So $V$ "
        r"holds the eigenfaces, $U$ the Gram matrix's eigenvectors, and $s = \sigma^2$.",
        r"\begin{gathered} A^\top A = V \Sigma\, U^\top U\, \Sigma V^\top = V \Sigma^2 V^\top \\ "
        r"A A^\top = U \Sigma\, V^\top V\, \Sigma U^\top = U \Sigma^2 U^\top \end{gathered}",
    ):
        check = workspace.work(
            "Checking against the SVD", None, lambda _: walkthrough.gram_against_svd(sample, 4)
        )
        routes = (("Gram", check.by_gram), ("SVD", check.by_svd))
        show.tiles(
            [
                Tile(
                    pictures.signed_picture(axes.components[0], (height, width)),
                    f"By {name}",
                    f"λ = {axes.variances[0]:,.0f}",
                )
                for name, axes in routes
                if len(axes.variances)
            ],
            2,
            most=130,
        )
        st.caption(
            f"Checked now on {len(sample)} photos: the leading eigenvalues differ by at most "
            f"{check.eigenvalue_gap:.0e} of their size, and the eigenfaces' pixels by "
            f"{check.pixel_gap:.0e}."
        )
    count = min(workspace.components, model.n_components_)
    with step(
        7,
        "Choose the components",
        f"Keep the eigenfaces with the largest eigenvalues. The **m = {count}** chosen in the "
        f"sidebar hold **{model.explained_variance_ratio_[:count].sum():.1%}** of the variance.",
        r"\frac{\lambda_1 + \dots + \lambda_m}{\sum_j \lambda_j}",
    ):
        show.tiles(
            [
                Tile(
                    show.eigenface_uri(workspace, i),
                    f"{model.explained_variance_ratio_[i]:.1%}",
                    alt=f"Eigenface {i + 1}",
                )
                for i in range(min(count, 4))
            ],
            4,
        )


def naming(workspace: Workspace, pick: Pick) -> None:
    faces, train = workspace.faces, workspace.split().train
    weights = models.weights_of(workspace, pick.image)[: workspace.components]
    with step(
        8,
        "Project",
        f"A dot product with each eigenface turns the photo's {pick.image.size:,} numbers into "
        f"**{len(weights)} weights**.",
        rf"w = V^\top (x - \mu) = ({', '.join(f'{w:.0f}' for w in weights[:2])}, \dots)",
    ):
        charts.weights(weights)
    error = models.eigenfaces(workspace).reconstruction_errors(pick.image)[len(weights)]
    with step(
        9,
        "Reconstruct",
        f"The mean plus the weighted eigenfaces gives the photo back, to within **{error:.1f} "
        "grey levels** (root mean square). What is lost is its distance from face space.",
        r"\hat x = \mu + V w",
    ):
        (rebuilt,) = pictures.reconstructions(
            models.eigenfaces(workspace), pick.image, [len(weights)]
        )
        show.tiles(
            [Tile(models.prepared(workspace, pick.image), "The photo"), Tile(rebuilt, "Rebuilt")],
            most=150,
        )
    with step(
        10,
        "Vote",
        "The three training photos with the nearest weights vote for their person. A tie goes to "
        "the tied person whose photo is nearest.",
        r"d_i = \lVert w - w_i \rVert",
    ):
        gaps = distances(weights[None], models.weights(workspace)[train, : len(weights)])[0]
        near = nearest(gaps, 3)
        names, voters = np.unique(faces.labels[train[near]], return_inverse=True)
        show.tiles(
            [
                Tile(faces.images[train[i]], faces.labels[train[i]], wording.number(gaps[i]))
                for i in near
            ],
            3,
        )
        st.text(f"They vote for {names[vote(voters[None])[0]]}.")


def toy(workspace: Workspace, pick: Pick) -> None:
    points = walkthrough.two_pixels(workspace.faces.images[workspace.split().train])
    st.markdown(
        "If a photo had only two pixels, it would be a point in a plane. These are two pixels of "
        "the forehead. **Turn the axis** until the shadows spread the most."
    )
    if points.any():
        canvas.toy(points)
    else:
        st.info("These pixels are the same in every photo. Add other photos on the People page.")


def code(workspace: Workspace, pick: Pick) -> None:
    ratio, per_person, seed = workspace.plan.ratio, workspace.plan.per_person, workspace.plan.seed
    split = (f"per_person={per_person}" if per_person else f"{ratio}") + f", seed={seed}" * (
        seed is not None
    )
    bundled = not served_faces.PATH and not workspace.private
    path = None if bundled else "people.zip" if workspace.private else "path/to/photos"
    st.markdown(
        "This program repeats the ten steps, with the settings and the face chosen here."
        if bundled and pick.photo is not None
        else "This program takes the ten steps with these settings. Give it your photos, and a "
        "photo's number."
    )
    st.code(
        walkthrough.snippet(
            path,
            workspace.faces.shape,
            split,
            workspace.components,
            workspace.standardize,
            pick.photo or 0,
        )
    )


def _sample(workspace: Workspace) -> Pixels:
    def compute() -> Pixels:
        return np.stack(
            [
                models.prepared(workspace, image).ravel()
                for image in workspace.faces.images[workspace.split().train[:SAMPLE]]
            ]
        )

    return workspace.keep("sample", compute)


def _matrix(values: Floats, caption: str) -> None:
    picture = pictures.signed_picture(values, values.shape, colour=True)
    grown = max(200 // len(picture), 1)
    show.tiles(
        [
            Tile(
                show.uri(picture.repeat(grown, 0).repeat(grown, 1), exact=False),
                caption,
                alt=caption,
            )
        ],
        most=230,
    )


CHAPTERS: dict[str, Callable[[Workspace, Pick], None]] = {
    "1–3 Photos": photos,
    "4–7 Components": components,
    "8–10 A name": naming,
    "Try it in 2D": toy,
    "In Python": code,
}
