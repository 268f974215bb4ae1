"""affine-raise-from-memref: the raising pass, for accesses alone."""

from functools import partial

from mlir_lsp.passes.loops import raising

check, run = partial(raising.check, names=raising.ACCESSES), partial(raising.run, names=raising.ACCESSES)
