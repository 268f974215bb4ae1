"""Every diagnostic's code. Codes are stable: users put them in settings and scripts.

Each has a page in `mlir_lsp/pages`, which is read only when it is asked for.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from mlir_lsp.source.diagnostics import Severity

PAGES = Path(__file__).parents[1] / "pages"


class Code(NamedTuple):
    summary: str
    severity: Severity = Severity.ERROR
    #: Editors show the text as unnecessary.
    is_faded: bool = False


CODES = {
    "syntax": Code("The text does not follow the syntax of MLIR, or of this op."),
    "unmatched-brace": Code("A brace has no partner."),
    "too-deep": Code("Regions, types or attributes nest more than 256 levels deep."),
    "too-large": Code("The file is larger than 500 MB."),
    "invalid-type": Code("A type is spelt correctly but cannot exist."),
    "invalid-attribute": Code("An attribute is spelt correctly but cannot exist."),
    "non-affine-expression": Code("An expression is not affine."),
    "undefined-alias": Code("An alias is used without a definition above."),
    "redefined-alias": Code("An alias is defined twice."),
    "misspelt-dialect": Code("A dialect's name is an evident misspelling of a known one."),
    "unknown-dialect": Code("No definition of this dialect is known.", Severity.WARNING),
    "unregistered-dialect": Code("A dialect is known, but is not among those that the project registers."),
    "dialect-not-loaded": Code("A pass builds an op of a dialect that is not loaded."),
    "invalid-configuration": Code("Something in mlir-lsp.toml is wrong, and is ignored.", Severity.WARNING),
    "unknown-extension": Code("A name in a dialect that projects extend is not known.", Severity.WARNING),
    "invalid-definition": Code("A `.td` file has an error."),
    "partial-definition": Code("A `.td` file uses something that cannot be found.", Severity.WARNING),
    "unknown-op": Code("The dialect has no such op."),
    "old-spelling": Code("MLIR has renamed or removed this op."),
    "unknown-type": Code("The dialect has no such type."),
    "unknown-attribute": Code("The dialect has no such attribute."),
    "undefined-value": Code("A value is used where no definition is in scope."),
    "redefined-value": Code("A value's name is already taken."),
    "type-mismatch": Code("A value is used with a type other than its own."),
    "undefined-block": Code("A branch names a block that its region lacks."),
    "redefined-block": Code("Two blocks of a region have one label."),
    "dominance": Code("A value is used where its definition may not have run."),
    "isolation": Code("A value crosses into an op that is isolated from above."),
    "terminator": Code("A block's terminator is missing, misplaced or of the wrong kind."),
    "wrong-parent": Code("An op stands outside the op that it belongs in."),
    "undefined-symbol": Code("A symbol reference finds nothing of the right kind."),
    "redefined-symbol": Code("Two symbols of one table have one name."),
    "signature-mismatch": Code("The values passed do not fit what receives them."),
    "arity": Code("An op has the wrong number of operands, results, regions, blocks or successors."),
    "operand-type": Code("An operand's type is not one that the op takes."),
    "result-type": Code("A result's type is not one that the op gives."),
    "missing-attribute": Code("A required attribute is absent."),
    "attribute-constraint": Code("An attribute's value is not one that the op takes."),
    "type-relation": Code("The types of an op's parts do not agree as they must."),
    "invalid-op": Code("An op breaks one of its own rules."),
    "unmet-expectation": Code("No error meets an `expected-error` comment.", Severity.WARNING),
    "pass-failed": Code("A pass cannot do its work on this code."),
    "opt-tool": Code("The project's own opt tool reports this."),
    "run-failed": Code("The last run of a function stopped here."),
    "pass-refused": Code("A pass would change the program's meaning."),
    "missing-pass": Code(
        "A pipeline heads for the llvm dialect, and leaves other ops or casts behind.", Severity.WARNING
    ),
    "loop-skipped": Code("A pass leaves a loop as it is, and goes on with the others.", Severity.WARNING),
    "lost-attribute": Code("A pass removes a loop that has an attribute of yours.", Severity.WARNING),
    "affine-dimension": Code("A value cannot be an affine dimension."),
    "affine-symbol": Code("A value cannot be an affine symbol."),
    "affine-bound": Code("An affine loop's bound lacks its map or the right `max` or `min`, or its step is a value."),
    "value-in-map": Code("An affine map or set names an SSA value."),
    "value-in-attribute": Code("An SSA value stands where an attribute must."),
    "out-of-bounds": Code("An affine access is certain to leave its memref.", Severity.WARNING),
    "shape-mismatch": Code("A reshape, cast or view is given sizes that cannot be right.", Severity.WARNING),
    "uninitialised-accumulator": Code("An op accumulates into a tensor with undefined contents.", Severity.WARNING),
    "unused-result": Code("Nothing uses the results of an op that has no effect.", Severity.HINT, is_faded=True),
    "empty-loop": Code("A loop's body is empty.", Severity.HINT),
}


def page_path(code: str) -> Path:
    return PAGES / f"{code}.md"


@cache
def page_uri(code: str) -> str:
    return page_path(code).absolute().as_uri()
