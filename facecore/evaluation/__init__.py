"""How often a method is right, on photos that it has not learned from."""

from facecore.evaluation.closed_set import evaluate

__all__ = ["evaluate"]
