import sys

import pytest

from mlir_lsp.external import supervisor
from mlir_lsp.external.supervisor import LimitReached, Supervisor


def python(code):
    return [sys.executable, "-I", "-S", "-c", code]


def test_a_program_gets_its_input_and_an_empty_folder():
    code = "import os, sys; print(input(), os.listdir(), end=''); sys.stderr.write('said'); sys.exit(3)"
    assert Supervisor().run_program(python(code), b"given") == (3, b"given []", b"said")


def test_a_program_is_stopped_at_the_limit_on_its_output(monkeypatch):
    monkeypatch.setattr(supervisor, "MAX_SIZE", 100)
    with pytest.raises(LimitReached, match="had written"):
        Supervisor(60).run_program(python("import time; print('x' * 200, flush=True); time.sleep(99)"), b"")


def test_each_child_has_a_time_limit_of_its_own():
    job = Supervisor(0.1)
    with pytest.raises(LimitReached, match=r"time limit of 0\.1 s"):
        job.run_program(python("import time; time.sleep(99)"), b"")
    job.seconds = 60
    assert job.run_program(python("pass"), b"").code == 0
