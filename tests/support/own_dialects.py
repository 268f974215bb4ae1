"""A small project with a dialect of its own."""

from mlir_lsp.document.document import Document
from mlir_lsp.project import lookup
from mlir_lsp.project.overlay import Overlay
from mlir_lsp.project.roots import find_root
from mlir_lsp.project.scan import scan
from mlir_lsp.project.snapshot import cached_snapshot, find_inputs

BASE = """\
include "mlir/IR/OpBase.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/Interfaces/FunctionInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
def Farm_Dialect : Dialect {
  let name = "farm";
  let cppNamespace = "::farm";
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
}
class Farm_Op<string mnemonic, list<Trait> traits = []> : Op<Farm_Dialect, mnemonic, traits>;
"""
OPS = """\
include "farm/Base.td"
def Farm_GrowOp : Farm_Op<"grow", [SameOperandsAndResultType]> {
  let summary = "Grows a <crop>";
  let description = [{
    Takes one `season`. ![x](y)
  }];
  let arguments = (ins AnyFloat:$seed, ConfinedAttr<I32Attr, [IntPositive]>:$days);
  let results = (outs AnyFloat:$crop);
  let assemblyFormat = "$seed `for` $days attr-dict `:` type($crop)";
}
def Farm_Field : TypeDef<Farm_Dialect, "Field"> {
  let mnemonic = "field";
  let summary = "A plot of land";
  let parameters = (ins "unsigned":$acres);
  let assemblyFormat = "`<` $acres `>`";
}
def Farm_Soil : I32EnumAttr<"Soil", "", [I32EnumAttrCase<"Clay", 0, "clay">, I32EnumAttrCase<"Sand", 1, "sand">]> {
  let cppNamespace = "::farm";
  let genSpecializedAttr = 0;
}
def Farm_SoilAttr : EnumAttr<Farm_Dialect, Farm_Soil, "soil">;
def Farm_PloughOp : Farm_Op<"plough"> {
  let arguments = (ins Farm_Field:$field, Farm_SoilAttr:$soil);
  let assemblyFormat = "$field $soil attr-dict `:` qualified(type($field))";
}
"""
FARM = {"include/farm/Base.td": BASE, "include/farm/Ops.td": OPS}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def with_ops(folder, more):
    write(folder, FARM | {"include/farm/Ops.td": OPS + more})


def in_function(body):
    return f"func.func @f(%x: f32, %i: i32, %land: !farm.field<3>) {{\n  {body}\n  return\n}}\n"


def registry_of(folder):
    """As a new process would find it."""
    lookup.forget_projects()
    return lookup.registry_for(str(folder / "a.mlir"))


def codes(folder, text):
    return [diagnostic.code for diagnostic in Document(text, registry_of(folder)).analyse().diagnostics()]


def rescan_as_the_server(folder):
    """Gives the registry that the editor then has."""
    root = find_root(folder)
    snapshot = scan(root, find_inputs(root), cached_snapshot(root), keeps_last_good=True)
    return Overlay(snapshot).registry(str(folder))


def codes_in_editor(folder, text):
    return [diagnostic.code for diagnostic in Document(text, rescan_as_the_server(folder)).analyse().diagnostics()]


def first_op(folder, text):
    document = Document(text, registry_of(folder)).analyse()
    assert not document.diagnostics()
    return next(op for op in document.parts[0].root.walk() if op.name.startswith("farm."))


def findings(folder):
    registry_of(folder)
    return [(f.path.rpartition("/")[2], f.line, f.code) for f in lookup.findings_for(str(folder / "a.mlir"))]
