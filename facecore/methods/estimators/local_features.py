"""The `local` method as a scikit-learn transformer."""

from math import prod

from facecore.arrays import Numbers, Shape, silent
from facecore.data.dataset import Dataset
from facecore.errors import FacecoreError
from facecore.methods import Settings, local
from facecore.methods.estimators.supervised import SupervisedTransformer
from facecore.methods.features import Seen


class LocalFeatures(SupervisedTransformer):
    """Gabor edge maps and then regularised LDA, of photos given as rows.

    Parameters
    ----------
    n_components : the most components to keep. There is at most one fewer than there are people.
    shape : the height and width of the photos. Their grey levels are read as `Dataset` reads them.

    Attributes
    ----------
    mean_, components_ : (features,) and (components, features), over the edge maps.
    """

    _method = "local"

    def __init__(self, n_components: int | None = None, *, shape: Shape = (112, 92)) -> None:
        self.n_components = n_components
        self.shape = shape

    def _features(self, rows: Numbers) -> Numbers:
        if rows.shape[1] != prod(self.shape):
            raise FacecoreError(
                f"Rows of {rows.shape[1]} pixels are not photos of shape {self.shape}. "
                "Pass shape=(height, width)."
            )
        seen = Seen.as_they_are(Dataset(rows.reshape(-1, *self.shape)).images)
        return local.describe(seen, Settings(self._method), silent)
