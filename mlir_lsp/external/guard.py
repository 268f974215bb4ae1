"""A program that kills a child process, and removes its folder, if the supervisor's process dies first.

It takes the folder, which may be "", as its argument and the child's process id on stdin. The system closes that pipe
however the supervisor ends, even by SIGKILL. After an ordinary run the supervisor kills this program instead.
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
    if sys.argv[1]:
        shutil.rmtree(sys.argv[1], ignore_errors=True)


if __name__ == "__main__":
    main()
