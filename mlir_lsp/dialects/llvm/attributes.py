"""The syntax and the checks of attributes, where their formats do not say it all."""

from typing import Any

from mlir_lsp.dialects.llvm.compatibility import is_unread
from mlir_lsp.dialects.shared.enums import dialect_enum
from mlir_lsp.dialects.shared.parameters import Parameters, parses_parameters
from mlir_lsp.ir.attributes import ArrayAttr, Attribute, DialectAttr, DistinctAttr, IntegerAttr, StringAttr
from mlir_lsp.ir.types import IntegerType, dialect_name
from mlir_lsp.syntax.literals import hooks
from mlir_lsp.syntax.literals.parser import LiteralParser
from mlir_lsp.syntax.literals.printer import LiteralPrinter

#: The parameters that are DWARF constants, by how their names start. They are kept as those names.
_DWARF = {
    "DW_TAG_": [
        f"di_{kind}:tag" for kind in ("basic_type", "composite_type", "derived_type", "string_type", "imported_entity")
    ],
    "DW_ATE_": ["di_basic_type:encoding", "di_string_type:encoding"],
    "DW_LANG_": ["di_compile_unit:sourceLanguage"],
    "DW_CC_": ["di_subroutine_type:callingConvention"],
    "DW_OP_": ["di_expression_elem:opcode"],
}
_DI_TYPES = ("basic_type", "composite_type", "derived_type", "null_type", "string_type", "subroutine_type")
_DI_SCOPES = (
    *("common_block", "compile_unit", "composite_type", "derived_type", "file", "lexical_block"),
    *("lexical_block_file", "module", "namespace", "subprogram"),
)
_DI_VARIABLES = ("local_variable", "global_variable")
_DI_OTHERS = ("annotation", "generic_subrange", "imported_entity", "label", "subrange")
#: C++ classes that stand for several attributes.
_FAMILIES = {
    "DITypeAttr": [f"di_{kind}" for kind in _DI_TYPES],
    "DIScopeAttr": [f"di_{kind}" for kind in _DI_SCOPES],
    "DIVariableAttr": [f"di_{kind}" for kind in _DI_VARIABLES],
    "DINodeAttr": [f"di_{kind}" for kind in (*_DI_TYPES, *_DI_SCOPES, *_DI_VARIABLES, *_DI_OTHERS)],
    "TBAANodeAttr": ["tbaa_root", "tbaa_type_desc"],
}


def _add_dwarf_constant(prefix: str, parameters: list[str]) -> None:
    keys = [f"llvm.{parameter}" for parameter in parameters]
    hooks.parameter_parser(*keys)(lambda p: _dwarf_name(p, prefix))
    hooks.parameter_printer(*keys)(lambda p, name: str(name))


def _dwarf_name(p: LiteralParser, prefix: str) -> str:
    start, name = p.pos, p.keyword()
    if not name.startswith(prefix):
        p.fail(f"invalid debug info name '{name[:60]}': expected {prefix}...", start, code="invalid-attribute")
    return name


def _add_family(cpp: str, mnemonics: list[str]) -> None:
    names = {f"llvm.{mnemonic}" for mnemonic in mnemonics}

    def read(p: LiteralParser) -> Attribute:
        start, found = p.pos, p.attribute()
        if dialect_name(found) not in names and not is_unread(found):
            message = f"invalid kind of attribute specified: expected {cpp}, found '{found}'"
            p.fail(message, start, code="invalid-attribute")
        return found

    hooks.parameter_parser(cpp)(read)
    hooks.parameter_printer(cpp)(lambda p, value: p.attribute(value))
    hooks.parameter_parser(f"ArrayRef<{cpp}>")(lambda p: tuple(p.separated(lambda: read(p))))
    hooks.parameter_printer(f"ArrayRef<{cpp}>")(lambda p, values: p.joined(values, p.attribute))


def _add_enum(name: str) -> None:
    hooks.parameter_parser(name)(lambda p: p.enum(dialect_enum("llvm", name)))
    hooks.parameter_printer(name)(lambda p, value: p.enum(dialect_enum("llvm", name), value))


for _prefix, _parameters in _DWARF.items():
    _add_dwarf_constant(_prefix, _parameters)
for _cpp, _mnemonics in _FAMILIES.items():
    _add_family(_cpp, _mnemonics)
for _name in ("CConv", "TailCallKind"):
    _add_enum(_name)


@hooks.directive_parser("llvm.ExpressionArg")
def _parse_expression_arguments(p: LiteralParser, opcode: str) -> tuple[Any, ...]:
    arguments: list[int | str] = [p.integer()]
    while p.accept(","):
        is_encoding = opcode == "DW_OP_LLVM_convert" and p.peek_keyword()
        arguments.append(_dwarf_name(p, "DW_ATE_") if is_encoding else p.integer())
    return (tuple(arguments),)


@hooks.directive_printer("llvm.ExpressionArg")
def _print_expression_arguments(p: LiteralPrinter, opcode: str, arguments: tuple[int | str, ...]) -> str:
    return p.joined(arguments, str)


@parses_parameters("#llvm.constant_range")
def _parse_range(p: LiteralParser) -> Parameters:
    start, type_ = p.pos, p.type()
    if not isinstance(type_, IntegerType):
        p.fail(f"expected an integer type, found '{type_}'", start, code="invalid-attribute")
    p.expect(",")
    lower = p.integer()
    p.expect(",")
    return {"width": type_.width, "lower": lower, "upper": p.integer()}


@hooks.printer("#llvm.constant_range")
def _print_range(p: LiteralPrinter, value: DialectAttr) -> str:
    return f"<i{value.get('width')}, {value.get('lower')}, {value.get('upper')}>"


@hooks.verifier("#llvm.alias_scope")
def _alias_scope(scope: DialectAttr) -> str | None:
    if isinstance(scope.get("id"), StringAttr | DistinctAttr):
        return None
    return f"id of an alias scope must be a string or a distinct attribute, not '{scope.get('id')}'"


@hooks.verifier("#llvm.target_features")
def _target_features(features: DialectAttr) -> str | None:
    for feature in features.get("features", ()):
        if not feature.value:
            return "target features can not be null or empty"
        if feature.value[0] not in "+-":
            return f"target features must start with '+' or '-', but one is {feature}"
        if "," in feature.value:
            return f"target features can not contain ',', but one is {feature}"
    return None


@hooks.verifier("#llvm.mlir.module_flag")
def _module_flag(flag: DialectAttr) -> str | None:
    key, value = flag.get("key").value, flag.get("value")
    if key == "CG Profile":
        fits = isinstance(value, ArrayAttr) and all(dialect_name(x) == "llvm.cgprofile_entry" for x in value.items)
        return None if fits else "'CG Profile' key expects an array of '#llvm.cgprofile_entry'"
    if key == "ProfileSummary":
        fits = dialect_name(value) == "llvm.profile_summary"
        return None if fits else "'ProfileSummary' key expects a '#llvm.profile_summary' attribute"
    if isinstance(value, IntegerAttr | StringAttr):
        return None
    return f"only integer and string values are supported for unknown key '{key}'"
