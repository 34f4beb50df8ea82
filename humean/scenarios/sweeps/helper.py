"""A worker process of a local sweep. It answers calls from standard input, and ends the moment that closes."""

import gc
import os
import pickle
import queue
import signal
import sys
import threading
from typing import BinaryIO


def _listen(calls: "queue.SimpleQueue[bytes]", stream: BinaryIO) -> None:
    try:
        while True:
            calls.put(pickle.load(stream))
    finally:
        os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    gc.set_threshold(50_000)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a plugin prints must not get among the answers
    incoming = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # nor may it, or a library as it loads, wait on the calls' pipe
    calls: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(calls, incoming), daemon=True).start()
    sys.path[:] = pickle.loads(calls.get())
    recipe = pickle.loads(calls.get())
    from humean.scenarios.sweeps.jobs import away

    while True:
        function, arguments = pickle.loads(calls.get())
        try:
            answer = away(function, recipe, *arguments)
        except Exception as error:
            answer = error
        pickle.dump(answer, answers)
        answers.flush()


if __name__ == "__main__":
    main()
