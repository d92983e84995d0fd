"""`facecore`, with a thread that tells a test what the server's memory still holds.

The test writes a text into $CENSUS/question. It gets back how many live objects hold that text.
"""

import gc
import os
import threading
import time
from pathlib import Path

import numpy as np

from facecore.cli import main


def holders(text):
    utf8, seen, count = text.encode(), set(), 0
    pending = gc.get_objects()
    while pending:
        value = pending.pop()
        if id(value) in seen or value is text or value is utf8:
            continue
        seen.add(id(value))
        if type(value) is str:
            count += text in value
        elif type(value) is bytes:
            count += utf8 in value
        elif type(value) is np.ndarray:
            count += value.dtype.kind == "U" and any(text in item for item in value.ravel())
        else:
            pending += gc.get_referents(value)
    return count


def answer(folder):
    while True:
        time.sleep(0.1)
        if (question := folder / "question").exists():
            (folder / "draft").write_text(str(holders(question.read_text())))
            question.unlink()
            (folder / "draft").replace(folder / "answer")


if __name__ == "__main__":
    threading.Thread(target=answer, args=[Path(os.environ["CENSUS"])], daemon=True).start()
    main()
