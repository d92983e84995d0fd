import csv
import io
from dataclasses import astuple, replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import binomtest
from sklearn.decomposition import PCA
from sklearn.metrics import precision_recall_fscore_support, roc_auc_score
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from facecore import (
    Dataset,
    FacecoreError,
    Recognizer,
    Settings,
    evaluate,
    folds,
    holdout,
    leave_one_out,
    shuffles,
    split_at,
)
from facecore.data.dataset import Skipped
from facecore.evaluation.closed_set import by_training_photos
from facecore.evaluation.open_set import Trial, try_strangers
from facecore.evaluation.scores import Scores
from facecore.evaluation.sweep import projections, sweep
from facecore.linalg.neighbors import METRICS
from facecore.loading.export import csv_bytes

NEAREST = Settings("eigenfaces", 10, n_neighbors=1)


def swept(faces, components, metric="euclidean", skip=0):
    split = holdout(faces)
    ((train, test, _),) = projections(faces, [split], components + skip)
    return sweep(faces, split, train[:, skip:], test[:, skip:], 7, metric)


def test_the_sweep_gives_the_reference_values(faces):
    assert_allclose(swept(faces, 100)[99, ::2] * 120, [115, 112, 109, 108])


@pytest.mark.parametrize("metric", METRICS)
def test_the_sweep_agrees_with_separate_fits(faces, metric):
    grid = swept(faces, 40, metric, skip=2)
    for components, neighbors in [(2, 1), (7, 4), (40, 7)]:
        settings = Settings("eigenfaces", components, neighbors, metric, skip_components=2)
        assert grid[components - 1, neighbors - 1] == evaluate(faces, None, settings).accuracy


def test_200_shuffles_give_the_reference_spread(faces):
    scores = evaluate(faces, shuffles(faces, 200), Settings("eigenfaces"))
    assert scores.accuracy == pytest.approx(0.939, abs=0.003)
    assert scores.spread == pytest.approx((0.9, 0.975), abs=0.009)


@pytest.mark.parametrize("scheme", ["folds", "leave one out"])
def test_cross_validation_agrees_with_scikit_learn(faces, scheme):
    few = faces.subset(range(200 if scheme == "folds" else 30))
    ours, theirs = (folds(few, 5), 5) if scheme == "folds" else (leave_one_out(few), LeaveOneOut())
    pipeline = make_pipeline(PCA(3, svd_solver="full"), KNeighborsClassifier(1))
    expected = cross_val_score(pipeline, few.vectors, few.labels, cv=theirs)
    assert_allclose(evaluate(few, ours, Settings("eigenfaces", 3, 1)).split_accuracies, expected)


def test_folds_that_share_a_gram_matrix_answer_as_separate_fits_do(faces):
    settings = Settings("eigenfaces", 30, 3, "mahalanobis", 2, standardize=True)
    splits = folds(faces, 3, seed=1)
    apart = np.concatenate([evaluate(faces, [split], settings).predicted for split in splits])
    assert evaluate(faces, splits, settings).predicted.tolist() == apart.tolist()


def test_figures_agree_with_scikit_learn_and_scipy(faces):
    scores = evaluate(faces, None, NEAREST)
    names, _, precision, recall = zip(*scores.per_person(), strict=True)
    expected = precision_recall_fscore_support(
        scores.truth, scores.predicted, labels=names, zero_division=np.nan
    )
    assert_allclose(np.array([precision, recall], float), expected[:2])
    ranks = scores.within_rank(40)
    assert (ranks[0], ranks[-1]) == (scores.accuracy, 1)


def test_the_interval_counts_photos_that_fail_together_as_one(faces):
    once = evaluate(faces, holdout(faces, per_person=9), Settings("eigenfaces", 3, 1))
    expected = binomtest(once.correct, 40).proportion_ci(method="wilson")
    thrice = Scores(*(np.tile(column, 3) for column in astuple(once)))
    assert_allclose(once.interval, expected)
    assert_allclose(replace(thrice, photo=np.arange(120)).interval, expected)


def test_a_faceless_test_photo_counts_as_wrong(faces):
    skipped = [Skipped("11.jpg", "no face", "s1", 10)]
    few = Dataset(faces.images[:20], faces.labels[:20], skipped=skipped)
    scores = evaluate(few, [holdout(few, per_person=7)], NEAREST)
    assert (scores.correct, scores.total) == (6, 7)


def test_one_photo_each_cannot_be_evaluated(faces):
    with pytest.raises(FacecoreError, match="two different photos"):
        evaluate(Dataset(faces.images[:5]))


def test_accuracy_by_training_photos_gives_the_reference_values(faces):
    curve = by_training_photos(faces, Settings("eigenfaces", n_neighbors=1))
    assert [curve[1], curve[5], curve[7]] == pytest.approx([0.711, 0.875, 0.958], abs=0.001)


def test_strangers_are_people_that_the_recognizer_has_not_seen(faces):
    few = faces.subset(range(120))
    trial = try_strangers(few, holdout(few), Recognizer())
    assert (len(trial.impostor), len(trial.genuine)) == (120, 2 * 36)
    strangers, members = trial.rates()
    assert strangers <= 0.03
    assert members >= 0.75


def test_the_roc_curve_has_scikit_learns_area():
    random = np.random.default_rng(0)
    trial = Trial(random.normal(1, 0.2, 500), np.ones(500, bool), random.normal(1.3, 0.2, 500))
    area = roc_auc_score([0] * 500 + [1] * 500, [*trial.genuine, *trial.impostor])
    strangers, members = trial.roc()
    assert np.trapezoid(members, strangers) == pytest.approx(area, abs=0.005)
    edges, genuine, impostor = trial.histogram(12)
    assert 1 in edges
    assert_allclose([genuine.sum(), impostor.sum()], 1)


def test_a_spreadsheet_gets_text_as_text():
    row = ["=1+1", " @x", "\t-2", "a;=b", "李雷", -2.5]
    _, read = csv.reader(io.StringIO(csv_bytes("abcdef", [row]).decode("utf-8-sig")))
    assert read == ["'=1+1", "' @x", "'\t-2", "a;=b", "李雷", "-2.5"]


def test_photos_without_a_name_are_no_wrong_answers(faces):
    some = faces.subset(range(60))
    names = np.where(np.arange(60) % 10 < 5, some.names, "")
    partly, named = some.changed(labels=names), some.subset(names != "")
    first, second = (evaluate(x, settings=Settings("eigenfaces")) for x in (partly, named))
    assert first.predicted.tolist() == second.predicted.tolist()


def test_somebody_with_only_test_photos_is_a_stranger(faces):
    few, photos = faces.subset(range(40)), np.arange(40)
    train = (photos < 30) & (photos % 10 < 7)
    trial = try_strangers(few, split_at(few, train, ~train), Recognizer("eigenfaces"))
    assert (len(trial.genuine), len(trial.impostor)) == (2 * 9, 30 + 3 * 10)


def test_a_figure_that_would_mean_nothing_is_refused(faces):
    few = faces.subset(range(40))
    apart = split_at(few, range(20), range(20, 40))
    with pytest.raises(FacecoreError, match="No test photo shows"):
        evaluate(few, apart, NEAREST)
    with pytest.raises(FacecoreError, match="No test photo shows"):
        try_strangers(few, apart, Recognizer("eigenfaces"))
    with pytest.raises(FacecoreError, match="drops every component"):
        evaluate(few, None, Settings("eigenfaces", skip_components=27))
