"""The method in ten steps, on the faces that are loaded."""

import io
from collections.abc import Callable

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from facecore.arrays import Floats, Numbers, Pixels
from facecore.data.face import as_bytes
from facecore.explain import pictures, variance_charts, walkthrough, wording
from facecore.explain.stress import Stress, stressed
from facecore.limits import MEGABYTE
from facecore.linalg.neighbors import distances, nearest, vote
from facecore.linalg.pca import gram_matrix
from facecore.methods import METHODS
from facecore.ui import models
from facecore.ui.state import served_faces
from facecore.ui.state.visitor import Visitor
from facecore.ui.widgets import canvas, charts, components, show
from facecore.ui.widgets.picker import Pick
from facecore.ui.widgets.show import Tile
from facecore.ui.workspace import Workspace

SIDE_LIGHT = Stress(light=80)
SAMPLE = 300  # the most photos in a picture of a matrix, or in the live check


def read_on(visitor: Visitor, chapter: str) -> None:
    """The browser would stay where the last chapter ended."""
    visitor.view.set("chapter", chapter)
    visitor.sent_to_top = components.stamp()


def step(number: int, title: str, text: str, formula: str) -> DeltaGenerator:
    """Writes a step, and gives the place for its picture."""
    st.subheader(f"{number}. {title}", anchor=False)
    with st.grid(2, min_column_width=330, gap="medium"):
        words, picture = st.container(), st.container()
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
        rf"x = ({_listed(workspace, _own_values(workspace, pick.image)[:4])}, \dots)",
    ):
        rows = np.tile(photo[height // 2 : height // 2 + 3].ravel(), (max(width // 6, 1), 1))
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


def eigenvectors(workspace: Workspace, pick: Pick) -> None:
    (height, width), model = workspace.faces.shape, models.eigenfaces(workspace)
    n, d, sample = len(workspace.split().train), height * width, _sample(workspace)
    with step(
        4,
        "The covariance is too large",
        "We want the directions in which the photos vary most: the eigenvectors of the "
        f"covariance. It is {d:,} × {d:,}, or **{_megabytes(d)}**, and yet at most "
        f"{min(n - 1, d):,} of its eigenvalues can be above zero.",
        r"C = \frac{1}{n-1} A^\top A",
    ):
        row = sample.reshape(-1, height, width)[:, height // 2]
        _matrix(
            np.atleast_2d(np.cov(row.T)),
            f"The part of C for one row of pixels: 1 in {height**2:,} of its entries",
        )
    with step(
        5,
        "The Gram matrix is small",
        f"Compare photos with photos instead: **{n:,} × {n:,}**, or {_megabytes(n)}. "
        "Multiply its "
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
        r"\begin{aligned} A^\top A &= V \Sigma\, U^\top U\, \Sigma V^\top \\ &= V \Sigma^2 "
        r"V^\top \\ "
        r"A A^\top &= U \Sigma^2 U^\top \end{aligned}",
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
                    f"λ = {wording.eigenvalue(axes.variances[0] * workspace.unit**2)}",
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
        f"Keep the eigenfaces with the largest eigenvalues. With **m = {count}**, from the "
        f"sidebar, "
        f"that is **{model.explained_variance_ratio_[:count].sum():.2%}** of the variance.",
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
    faces, train, unit = workspace.faces, workspace.split().train, workspace.unit
    model = models.eigenfaces(workspace)
    weights = models.weights_of(workspace, pick.image)[: workspace.components]
    with step(
        8,
        "Project",
        f"A dot product with each eigenface turns the photo's {pick.image.size:,} numbers into "
        f"**{wording.counted(len(weights), 'weight')}**.",
        r"\begin{aligned} w &= V^\top (x - \mu) \\ &= ("
        + _listed(workspace, unit * weights[:3])
        + r", \dots" * (len(weights) > 3)
        + r") \end{aligned}",
    ):
        charts.draw(variance_charts.weights(unit * weights), models.about(workspace))
    error = wording.error(unit * model.reconstruction_errors(pick.image)[len(weights)], unit)
    with step(
        9,
        "Reconstruct",
        f"The mean plus the weighted eigenfaces gives the photo back, with an error of **{error}** "
        "(the root mean square over its pixels). That is its distance from face space.",
        r"\hat x = \mu + V w",
    ):
        (rebuilt,) = pictures.reconstructions(model, pick.image, [len(weights)])
        photo = models.prepared(workspace, pick.image)
        show.tiles([Tile(photo, "The photo"), Tile(rebuilt, "Rebuilt")], most=150)
    gaps = unit * distances(weights[None], models.weights(workspace)[train, : len(weights)])[0]
    near = nearest(gaps, walkthrough.VOTERS)
    with step(
        10,
        "Vote",
        f"The {len(near)} training photos with the nearest weights vote for their person. A tie "
        "goes to the tied person whose photo is nearest."
        + " This face is a training photo, so it finds itself. Follow a test photo for a fair vote."
        * (pick.photo in train)
        + " A photo without a name goes by its file." * (not faces.named[train[near]].all()),
        r"d_i = \lVert w - w_i \rVert",
    ):
        voters = faces.labels[train[near]]
        tiles = [
            Tile(faces.images[train[i]], name, _listed(workspace, gaps[[i]]))
            for i, name in zip(near, voters, strict=True)
        ]
        show.tiles(tiles, 3, most=150)
        names, ballots = np.unique(voters, return_inverse=True)
        st.text(f"They vote for {names[vote(ballots[None])[0]]}.")


def toy(workspace: Workspace) -> None:
    points = walkthrough.two_pixels(workspace.faces.images[workspace.split().train])
    st.markdown(
        "If a photo had only two pixels, it would be a point in a plane. These are two pixels of "
        "the forehead. **Turn the axis** until the shadows spread the most. Eigenfaces do just "
        "that, with thousands of pixels."
    )
    if points.any():
        canvas.toy(points)
    else:
        st.info("These pixels are the same in every photo. Add other photos on the People page.")


def beyond_pixels(workspace: Workspace, pick: Pick) -> None:
    faces, train = workspace.faces, workspace.split().train
    st.subheader("Why pixels fail", anchor=False)
    lit = stressed(as_bytes(pick.image), SIDE_LIGHT)
    own, moved = (
        models.weights_of(workspace, image)[None, : workspace.components]
        for image in (pick.image, lit)
    )
    gap = workspace.unit * distances(own, moved)[0, 0]
    tiles = [
        Tile(pick.image, "The photo"),
        Tile(lit, "Lit from the side", f"{wording.number(gap)} away"),
    ]
    verdict = ""
    if len(others := train[faces.labels[train] != pick.person]) and pick.person:
        gaps = workspace.unit * distances(own, models.weights(workspace)[others, : own.size])[0]
        nearest_other = faces.images[others[gaps.argmin()]]
        tiles.append(Tile(nearest_other, "Somebody else", f"{wording.number(gaps.min())} away"))
        verdict = (
            " Here one lamp moves the photo further in face space than being somebody else does."
            if gap > gaps.min()
            else f" Here one lamp moves the photo {gap / gaps.min():.0%} as far as another face "
            f"does."
        )
    st.markdown(
        "Eigenfaces keep whatever changes the pixels most, and know nothing of who is who. Light, "
        "a turn of the head or a small shift can change more pixels than a different face."
        + verdict
    )
    show.tiles(tiles, 3, most=170)
    st.subheader("What each later method changed", anchor=False)
    st.markdown("\n".join(f"1. **{row.title}.** {row.summary}" for row in METHODS.values()))
    st.markdown(
        "All of them still turn a face into a list of numbers, and look for the nearest. **Stress "
        "this photo** on Identify shows how each bears the lamp, and **Methods** on Accuracy "
        "scores "
        "them on these photos."
    )


def code(workspace: Workspace, pick: Pick) -> None:
    faces = workspace.faces
    st.markdown(
        "This program prints the numbers of the ten steps, for this face and these settings."
    )
    if workspace.private or pick.photo is None:
        st.markdown("It reads the photos from a file, which you keep beside it.")
        components.download("faces.npz", "faces.npz", lambda: _arrays(workspace, pick))
        opening = walkthrough.FROM_ARRAYS
    else:
        # The server's own paths are not for visitors.
        source: dict[str, object] = {"path": "path/to/photos"} if served_faces.PATH else {}
        source |= served_faces.OPTIONS | {"shape": workspace.selection.size}
        source |= {"labels": "path/to/labels"} if "labels" in source else {}
        opening = walkthrough.from_data_set(source, faces, workspace.plan, pick.photo)
    count, standardize = models.kept_count(workspace), workspace.standardize
    st.code(walkthrough.program(opening, count, standardize, workspace.unit), wrap_lines=True)


def _arrays(workspace: Workspace, pick: Pick) -> bytes:
    faces, buffer = workspace.faces, io.BytesIO()
    photo = _own_values(workspace, pick.image)
    rows, train = faces.in_own_values().vectors, workspace.split().train
    np.savez_compressed(buffer, rows=rows[train], names=faces.labels[train], photo=photo)
    return buffer.getvalue()


def _own_values(workspace: Workspace, image: Numbers) -> Numbers:
    """The pixels as the set's file gave them."""
    black, unit = workspace.faces.span[0], workspace.faces.unit
    return image.ravel() if (black, unit) == (0, 1) else black + unit * image.ravel()


def _listed(workspace: Workspace, values: Numbers) -> str:
    return ", ".join(format(value, walkthrough.digits(workspace.unit)) for value in values)


def _megabytes(side: int) -> str:
    """Of a square matrix."""
    size = 4 * side * side / MEGABYTE
    return f"{size:,.0f} MB" if size >= 10 else f"{size:.1f} MB" if size >= 0.1 else "under 0.1 MB"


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


STEPS: dict[str, Callable[[Workspace, Pick], None]] = {
    "1–3 Photos": photos,
    "4–7 Components": eigenvectors,
    "8–10 A name": naming,
    "In Python": code,
    "Beyond pixels": beyond_pixels,
}
CHAPTERS = ["Try it in 2D", *STEPS]
