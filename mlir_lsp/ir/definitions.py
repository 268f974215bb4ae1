"""Definitions of ops, types, attributes and enums: the one source for parser, printer, verifier and editor."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from mlir_lsp.ir.base import Attribute, Type

if TYPE_CHECKING:
    from mlir_lsp.ir.operation import Operation

#: Whether a constraint holds, or None if that is unknown. Only False is ever reported.
Verdict = bool | None
Arity = Literal["one", "optional", "variadic", "variadic_of_variadic"]

#: An assembly format's element, as JSON. `tablegen.ods.formats` lists the shapes.
FormatElement = Sequence[Any]


@dataclass(frozen=True, eq=False, slots=True)
class TypeConstraint:
    """An ODS constraint on a type."""

    #: Completes "must be ...", in our words: "a signless integer or index".
    summary: str
    test: Callable[[Type], Verdict]
    #: The one type that satisfies it, where ODS can build it. As text, since `syntax` parses it.
    buildable: str | None = None
    #: The dialect type ("llvm.ptr") or builtin class ("VectorType") that it is limited to, if any.
    storage: str | None = None


@dataclass(frozen=True, eq=False, slots=True)
class EnumDef:
    """The definition of an integer or bit enum."""

    name: str
    #: The value of each case by its spelling, in declaration order.
    cases: Mapping[str, int]
    width: int = 32
    is_bits: bool = False
    #: What is printed between the cases of a bit enum. It may hold spaces.
    separator: str = "|"
    #: A set of several bits is printed as a string where the enum stands alone.
    quoted: bool = False
    #: A case that names several bits is printed in place of them.
    prefers_groups: bool = False


@dataclass(frozen=True, eq=False, slots=True)
class AttrConstraint:
    """An ODS constraint on an attribute, with what assembly formats need to know about it."""

    summary: str
    test: Callable[[Attribute], Verdict]
    #: The dialect attribute ("arith.fastmath") or builtin C++ class ("IntegerAttr", "DenseI64ArrayAttr") it is held in.
    storage: str | None = None
    #: The text of the type that an assembly format leaves out, such as the `i32` of an I32Attr.
    value_type: str | None = None
    #: Set for an enum held in an IntegerAttr, and for one wrapped in a dialect attribute.
    enum: EnumDef | None = None
    #: The ODS classes that formats treat specially: SymbolNameAttr, TypeAttrBase, UnitAttr, and Property for the rest.
    kind: str | None = None
    #: The keyword of an enum property that a format writes as `keyword<case>`.
    keyword: str | None = None


@dataclass(frozen=True, eq=False, slots=True)
class ValueDef:
    """The definition of an operand or a result, or of a variadic group of them."""

    name: str
    constraint: TypeConstraint
    arity: Arity = "one"
    #: The attribute that holds the inner sizes of a variadic_of_variadic group.
    segments: str | None = None


@dataclass(frozen=True, eq=False, slots=True)
class AttrField:
    """An op's inherent attribute or property."""

    name: str
    constraint: AttrConstraint
    #: May be absent, which includes having a default.
    optional: bool = False
    #: The default as MLIR text, where the C++ expression could be read.
    default: str | None = None
    has_default: bool = False
    #: The default is not filled in, so an op that states it differs from one that leaves it out.
    keeps_default: bool = False


@dataclass(frozen=True, eq=False, slots=True)
class RegionDef:
    name: str
    variadic: bool = False
    min_blocks: int = 0
    max_blocks: int | None = None


@dataclass(frozen=True, eq=False, slots=True)
class SuccessorDef:
    name: str
    variadic: bool = False


@dataclass(frozen=True, eq=False, slots=True)
class Relation:
    """A PredOpTrait: a condition on several of an op's parts."""

    #: A clause, in our words: "lhs, rhs and result must have the same type".
    summary: str
    test: Callable[["Operation"], Verdict]


@dataclass(frozen=True, eq=False, slots=True)
class Derivation:
    """How the types of `target` follow from those of `source`: AllTypesMatch, TypesMatchWith and their kin."""

    source: str
    target: str
    #: Maps all of the source's types to all of the target's. It returns None when the source does not fit,
    #: and is itself None when its C++ could not be read.
    derive: Callable[[Sequence[Type]], Sequence[Type] | None] | None
    #: The target has the source's own type, repeated as often as needed.
    same: bool = False


@dataclass(eq=False, slots=True, weakref_slot=True)
class OpDef:
    """The definition of an op, as ODS gives it."""

    name: str
    operands: tuple[ValueDef, ...] = ()
    results: tuple[ValueDef, ...] = ()
    attributes: Mapping[str, AttrField] = field(default_factory=dict)
    regions: tuple[RegionDef, ...] = ()
    successors: tuple[SuccessorDef, ...] = ()
    #: Native traits and interfaces by short C++ name, with their arguments: {"HasParent": ("func.func",)}.
    #: Ops are given by their MLIR names. "Pure" is there when the op has no effects and is speculatable.
    traits: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    relations: tuple[Relation, ...] = ()
    derivations: tuple[Derivation, ...] = ()
    format: Sequence[FormatElement] | None = None
    has_cpp_syntax: bool = False
    has_cpp_verifier: bool = False
    #: The dialect whose ops need no prefix directly inside this op's regions.
    default_dialect: str | None = None
    #: False for an op that we have no definition of: only its name is known.
    known: bool = True
    #: The summary and the description come only from a project's `.td` files. The catalogue holds no prose.
    summary: str = ""
    description: str = ""
    #: The `.td` file, as an include path for bundled ops, and its line.
    origin: tuple[str, int] | None = None
    #: False for a project's op, unless it has the shape of the bundled one that our hooks were written for.
    uses_hooks: bool = True
    #: A project has given a bundled op another shape, so a pass that knows the name does not know the op.
    is_reshaped: bool = False
    #: A cache for what higher layers compile from this definition, such as its parser.
    compiled: dict[str, Any] = field(default_factory=dict)

    @property
    def hook_key(self) -> str:
        """The name that the op's hooks and rules are registered under, or "" if they do not apply to it."""
        return self.name if self.uses_hooks else ""

    @property
    def dialect(self) -> str:
        return self.name.partition(".")[0]


@dataclass(frozen=True, eq=False, slots=True)
class Parameter:
    """One parameter of a type or attribute."""

    name: str
    #: Its C++ type without namespaces, such as "unsigned", "Type" or "ArrayRef<int64_t>".
    cpp: str
    #: The dialect type or attribute ("llvm.di_file") that it, or each of its items, is.
    storage: str | None = None
    enum: EnumDef | None = None
    optional: bool = False
    #: The default as its C++ expression.
    default: str | None = None
    is_self_type: bool = False
    has_cpp_parser: bool = False
    constraint: TypeConstraint | AttrConstraint | None = None
    #: The default, where it is a number, a truth value, a string or an enum's case.
    default_value: int | str | None = None


@dataclass(eq=False, slots=True)
class ParametricDef:
    """The definition of a dialect's type or attribute, named "dialect.mnemonic"."""

    name: str
    parameters: tuple[Parameter, ...] = ()
    format: Sequence[FormatElement] | None = None
    has_cpp_syntax: bool = False
    traits: frozenset[str] = frozenset()
    summary: str = ""
    description: str = ""
    origin: tuple[str, int] | None = None
    uses_hooks: bool = True
    compiled: dict[str, Any] = field(default_factory=dict)


@dataclass(eq=False, slots=True)
class DialectDef:
    """The definition of a dialect."""

    name: str
    #: Definitions by full name. A mapping may build each definition when it is first asked for.
    ops: Mapping[str, OpDef] = field(default_factory=dict)
    types: Mapping[str, ParametricDef] = field(default_factory=dict)
    attributes: Mapping[str, ParametricDef] = field(default_factory=dict)
    enums: Mapping[str, EnumDef] = field(default_factory=dict)
    #: C++ parses some of its types, or attributes, so `types` or `attributes` may not list them all.
    has_cpp_types: bool = False
    has_cpp_attributes: bool = False
    #: It may have ops that `ops` does not list.
    is_open: bool = False
    #: The project defines it, or adds to it.
    is_own: bool = False
