"""A program that ends a run of the tool, and removes its folder, if the server dies first.

It takes the folder as its argument and the tool's process id on stdin. The system closes that pipe however the server
ends, even by SIGKILL. After an ordinary run the server stops this program instead.
"""

import os
import sys


def main() -> None:
    process = sys.stdin.read()
    # Not at the top: an ordinary run should not pay for them.
    import shutil
    import signal
    from contextlib import suppress

    with suppress(OSError, ValueError):
        if sys.platform == "win32":
            os.kill(int(process), signal.SIGTERM)
        else:
            os.killpg(int(process), signal.SIGKILL)
    shutil.rmtree(sys.argv[1], ignore_errors=True)


if __name__ == "__main__":
    main()
