"""Settings of the whole process that keep the interpreter from holding up a move."""

import gc
import sys
import time

_LONG_COLLECTION_SECONDS = 0.01


def shorten_pauses() -> None:
    # A move should not wait long for a job that is in Python between two kernels.
    sys.setswitchinterval(0.001)
    began = 0.0

    # Numba keeps so many objects that looking through them for garbage takes a fifth of a second.
    # What outlives a long collection is mostly those, so it is left out of later ones.
    def freeze_after_long_collection(phase: str, facts: dict[str, int]) -> None:
        nonlocal began
        if phase == "start":
            began = time.thread_time()
        elif facts["generation"] == 2 and time.thread_time() - began > _LONG_COLLECTION_SECONDS:
            gc.freeze()

    gc.freeze()
    gc.callbacks.append(freeze_after_long_collection)
