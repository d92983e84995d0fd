"""From faces to names, or to "unknown"."""

from facecore.recognition.recognizer import Match, Recognizer

__all__ = ["Match", "Recognizer"]
