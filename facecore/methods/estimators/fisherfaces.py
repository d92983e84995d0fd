"""The `fisherfaces` method as a scikit-learn transformer."""

from facecore.methods.estimators.supervised import SupervisedTransformer


class Fisherfaces(SupervisedTransformer):
    """PCA and then regularised LDA, of photos given as rows.

    Parameters
    ----------
    n_components : the most components to keep. There is at most one fewer than there are people.

    Attributes
    ----------
    mean_ : (pixels,) the mean of the people's mean faces.
    components_ : (components, pixels) the Fisherfaces, the most telling first.
    """

    _method = "fisherfaces"

    def __init__(self, n_components: int | None = None) -> None:
        self.n_components = n_components
