import os

from hypothesis import settings

from mlir_lsp.source.faults import STRICT

os.environ[STRICT] = "1"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
