import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from sklearn.model_selection import StratifiedKFold

from facecore import Dataset, FacecoreError, folds, holdout, leave_one_out, split_at
from facecore.data.dataset import Skipped
from facecore.data.splits import SplitPlan, own_split


def dataset(labels, levels=None, skipped=()):
    levels = range(len(labels)) if levels is None else levels
    return Dataset(np.array(levels).reshape(-1, 1, 1), list(labels), skipped=skipped)


def test_the_first_seven_photos_train(faces):
    assert_array_equal(holdout(faces).train, np.flatnonzero(np.arange(400) % 10 < 7))


@pytest.mark.parametrize(
    ("photos", "ratio", "trained"), [(10, 0.79, 7), (100, 0.29, 29), (1, 0.7, 1), (2, 0.1, 1)]
)
def test_a_ratio_is_rounded_down_but_not_to_nothing(photos, ratio, trained):
    assert len(holdout(dataset("a" * photos), ratio).train) == trained


def test_a_seed_repeats_its_shuffle(faces):
    first, again, other = (holdout(faces, per_person=4, seed=seed) for seed in (0, 0, 1))
    assert_array_equal(first.train, again.train)
    assert set(first.train) != set(other.train)
    assert set(faces.subset(first.train).people.values()) == {4}


def test_folds_are_those_of_scikit_learn():
    faces = dataset("aaaaaaabbbcccccdddd")
    expected = StratifiedKFold(3).split(faces.labels, faces.labels)
    for split, (train, test) in zip(folds(faces, 3), expected, strict=True):
        assert_array_equal(split.train, train)
        assert_array_equal(split.test, test)


@given(
    st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 9)), min_size=1, max_size=20),
    st.integers(0, 9),
)
def test_every_split_is_a_partition_with_duplicates_on_one_side(photos, seed):
    faces = dataset(*zip(*photos, strict=True))
    for train, test, _ in [
        holdout(faces, seed=seed),
        *folds(faces, 3, seed),
        *leave_one_out(faces),
    ]:
        assert sorted([*train, *test]) == list(range(len(faces)))
        assert not set(faces.images[train].ravel()) & set(faces.images[test].ravel())


def test_folds_test_each_photo_once_but_never_an_only_photo():
    tested = np.concatenate([split.test for split in folds(dataset("aaabcc"), 5, seed=1)])
    assert sorted(tested) == [0, 1, 2, 4, 5]


def test_a_faceless_photo_keeps_its_place():
    skipped = [Skipped("2.jpg", "no face", "a", 1), Skipped("5.jpg", "no face", "a", 3)]
    train, test, faceless = holdout(dataset("aaa", skipped=skipped), per_person=2)
    assert (train.tolist(), test.tolist(), faceless.tolist()) == ([0], [1, 2], ["a"])


@pytest.mark.parametrize("ratio", [0, 1.5, float("nan")])
def test_refuses_an_impossible_ratio(faces, ratio):
    with pytest.raises(FacecoreError, match="ratio"):
        holdout(faces, ratio)


def test_a_plan_names_its_splits(faces):
    assert_array_equal(SplitPlan().split(faces).test, holdout(faces).test)
    assert_array_equal(SplitPlan(odd_even=True).split(faces).test, np.arange(1, 400, 2))
    plan = SplitPlan(per_person=4, shuffles=3, seed=5)
    assert_array_equal(plan.splits(faces)[2].test, holdout(faces, per_person=4, seed=7).test)
    assert_array_equal(plan.split(faces).test, plan.splits(faces)[0].test)
    assert SplitPlan().describe(faces) == "training on the first 70% of each person's photos"


def test_a_sets_own_split_is_the_default_but_for_copies():
    skipped = [Skipped("x.jpg", "no face", "b", 6, held_out=True)]
    faces = dataset("aaabbb", [0, 1, 0, 3, 4, 5], skipped).changed(held_out=[0, 1, 1, 0, 0, 1])
    assert [part.tolist() for part in SplitPlan().split(faces)] == [[0, 3, 4], [1, 5], ["b"]]
    assert "less 1 of its test photos" in SplitPlan().describe(faces)
    assert SplitPlan(per_person=1).split(faces).train.tolist() == [0, 2, 3]


def test_own_indices_are_checked(faces):
    assert split_at(faces, [3, 1], np.arange(400) > 397).test.tolist() == [398, 399]
    for train, test, cause in [([1], [1], "both sides"), ([400], [1], "0 to 399")]:
        with pytest.raises(FacecoreError, match=cause):
            split_at(faces, train, test)


def test_a_split_that_cannot_be_had_is_not_claimed(faces):
    assert SplitPlan(folds=99).describe(faces.subset(range(12))) == "12 folds"
    with pytest.raises(FacecoreError, match="no split of its own"):
        own_split(faces)
