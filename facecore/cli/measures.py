"""What `facecore evaluate` measures, as JSON values and as text."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from facecore.arrays import Progress
from facecore.cli.options import given
from facecore.data.dataset import Dataset
from facecore.data.splits import Split, SplitPlan
from facecore.evaluation.closed_set import by_training_photos, evaluate
from facecore.evaluation.open_set import Trial, try_strangers
from facecore.evaluation.scores import MOST_RANKS, spread_text
from facecore.methods import METHODS, Settings, usable_methods
from facecore.recognition.recognizer import Recognizer

Report = dict[str, Any]


@dataclass(frozen=True)
class Request:
    """The command's options, by their names."""

    settings: Settings
    plan: SplitPlan
    false_accept_rate: float | None
    counts: list[int]
    compare: bool
    learning_curve: bool
    strangers: bool

    def run(self, faces: Dataset, progress: Progress) -> Report:
        """The chosen method's results, and with `compare` all methods' under "methods"."""
        parts = self.plan.splits(faces)
        names = dict.fromkeys([*(usable_methods() if self.compare else ()), self.settings.method])
        results = {
            name: self._measure(faces, parts, replace(self.settings, method=name), progress)
            for name in names
        }
        return results[self.settings.method] | ({"methods": results} if self.compare else {})

    def _measure(
        self, faces: Dataset, parts: Sequence[Split], settings: Settings, progress: Progress
    ) -> Report:
        scores = evaluate(faces, parts, settings, progress)
        report: Report = {
            "method": settings.method,
            "split": self.plan.describe(faces),
            "accuracy": scores.accuracy,
            "correct": scores.correct,
            "total": scores.total,
            "interval": scores.interval,
            "within_rank": scores.within_rank(min(MOST_RANKS, len(faces.people))).tolist(),
        }
        if len(parts) > 1 and not self.plan.leave_one_out:
            report |= {"splits": scores.split_accuracies.tolist(), "spread": scores.spread}
        if len(self.counts) > 1 and "n_components" in METHODS[settings.method].settings:
            fewer = {count: replace(settings, n_components=count) for count in self.counts[:-1]}
            shares = {n: evaluate(faces, parts, x, progress).accuracy for n, x in fewer.items()}
            shares[self.counts[-1]] = scores.accuracy
            report["by_components"] = shares
            report["best_components"] = max(shares, key=shares.__getitem__)
        if self.learning_curve:
            report["learning_curve"] = by_training_photos(faces, settings, self.plan.seed, progress)
        if self.strangers:
            split = self.plan.split(faces)
            recognizer = Recognizer(
                **asdict(settings), **given({"false_accept_rate": self.false_accept_rate})
            )
            report["strangers"] = _summary(try_strangers(faces, split, recognizer, progress))
        return report


def as_text(report: Report) -> str:
    lines = []
    for result in report.get("methods", {"": report}).values():
        low, high = result["interval"]
        lines.append(
            f"{result['method']}: {result['accuracy']:.1%} right, {result['correct']:,} of "
            f"{result['total']:,} (95% interval {low:.1%} to {high:.1%})"
        )
        if "splits" in result:
            lines.append(f"  {spread_text(result['spread'], len(result['splits']))}")
        ranks = {n: share for n, share in enumerate(result["within_rank"], 1) if n in (1, 2, 5, 10)}
        lines.append(f"  right person among the nearest: {_pairs(ranks)}")
        if shares := result.get("by_components"):
            best = result["best_components"]
            lines += [
                f"  that is with up to {max(shares)} components; by components: {_pairs(shares)}",
                f"  best: {best}, with {shares[best]:.1%}. That is partly luck on these photos.",
            ]
        if "learning_curve" in result:
            lines.append(f"  by training photos each: {_pairs(result['learning_curve'])}")
        if trial := result.get("strangers"):
            lines.append(
                f"  {trial['named']:.1%} of strangers get a name, {trial['members_right']:.1%} of "
                "members the right one"
            )
            lines += _histogram(trial["histogram"])
    return "\n".join([*lines, f"Split: {report['split']}."])


def _summary(trial: Trial) -> Report:
    named, members_right = map(float, trial.rates())
    parts = zip(("edges", "genuine", "impostor"), trial.histogram(12), strict=True)
    return {
        "named": named,
        "members_right": members_right,
        "roc": np.transpose(trial.roc()).tolist(),
        "histogram": {name: values.tolist() for name, values in parts},
    }


def _pairs(shares: dict[int, float]) -> str:
    return ", ".join(f"{count}: {share:.1%}" for count, share in shares.items())


def _histogram(histogram: Report) -> list[str]:
    lines = [f"  {'distance / threshold':<22}{'members':<32}strangers"]
    for edge, genuine, impostor in zip(
        histogram["edges"][1:], histogram["genuine"], histogram["impostor"], strict=True
    ):
        bars = ["#" * int(np.ceil(30 * share)) for share in (genuine, impostor)]
        lines.append(f"  {f'up to {edge:.2f}':<22}{bars[0]:<32}{bars[1]}".rstrip())
        if edge == 1:
            lines.append(f"  {' threshold ':-^70}")
    return lines
