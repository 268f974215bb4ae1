"""affine-raise-from-memref: the raising pass, for accesses alone."""

from functools import partial

from mlir_lsp.conversions import scf_to_affine as raising

check, run = partial(raising.check, names=raising.ACCESSES), partial(raising.run, names=raising.ACCESSES)
