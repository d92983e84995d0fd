import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from facecore.data.bundled import bundled
from facecore.methods import METHODS

ROOT = Path(__file__).parents[1]
MODELS = ROOT / ".models"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


def require(present, reason):
    """Skip where something is absent, except under CI, where nothing may be."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session", autouse=True)
def no_models(tmp_path_factory):
    """Tests use the built-in detector unless they ask for YuNet, and download nothing."""
    folder = tmp_path_factory.mktemp("no_models")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FACECORE_MODELS", str(folder))
        yield folder


@pytest.fixture
def builtin(monkeypatch, no_models):
    monkeypatch.setenv("FACECORE_MODELS", str(no_models))


@pytest.fixture
def yunet(monkeypatch):
    """Both networks: YuNet finds faces, and SFace describes them."""
    require(len([*MODELS.glob("*.onnx")]) == 2, "no networks in .models; `make test` fetches them")
    monkeypatch.setenv("FACECORE_MODELS", str(MODELS))


@pytest.fixture(params=METHODS)
def method(request):
    """Each method in turn, with the networks where it needs them."""
    if METHODS[request.param].file:
        request.getfixturevalue("yunet")
    return request.param


@pytest.fixture(scope="session")
def faces():
    return bundled()


@pytest.fixture(scope="session")
def test_data():
    folder = Path(os.environ.get("FACECORE_TEST_DATA", ROOT / "../shared/data")).resolve()
    require(folder.is_dir(), "no face sets; point FACECORE_TEST_DATA at them")
    return folder
