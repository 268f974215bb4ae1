import pytest
from support.marked import at_cursor

from mlir_lsp.ide import statements
from mlir_lsp.ide.completion import complete
from mlir_lsp.ide.signatures import signature_at
from mlir_lsp.ide.snippets import op_snippet
from mlir_lsp.ir.definitions import AttrConstraint, AttrField, EnumDef, OpDef
from mlir_lsp.schema.registry import Registry

SOURCE = """#map = affine_map<(d0) -> (d0)>
!pair = tuple<i1, i1>
memref.global @table : memref<4xf32>
func.func private @take(f32, index) -> i32
module @inner {
  func.func private @"odd one"()
}
func.func @f(%m: memref<4xf32>, %n: index, %x: f32, %k: i32, %c: i1, %d: f64) -> i32 {
  BODY
  return %k : i32
^next(%z: i8):
  return %k : i32
}
#below = 1
#place = loc("a":1:2)
"""


def items(body):
    found = complete(*at_cursor(SOURCE.replace("BODY", body)))
    return found.items if found else []


@pytest.mark.parametrize(
    ("body", "first"),
    [
        ("%r = arith.addf %x, %$0", ["%x", "%d"]),
        ("%r = arith.addf %$0, %x : f32", ["%x", "%d"]),
        ("%r = arith.addf %$0k, %x : f32", ["%x", "%d"]),
        ("%r = arith.addi %$0", ["%n", "%k", "%c"]),
        ("%r = memref.load %$0", ["%m"]),
        ("%r = memref.load %m[%$0]", ["%n"]),
        ("%r = affine.load %m[%$0]", ["%n"]),
        ("scf.if %$0", ["%c"]),
        ("%r = call @take(%$0)", ["%x"]),
        ("%r = call @take(%x, %$0)", ["%n"]),
        ("return %$0\n^other:", ["%k"]),
        ("%g:2 = x.op\nx.use %g#$0", ["%g#0", "%g#1"]),
        ("call @$0", ["@take", "@f", "@table", "@inner"]),
        ("x.op @ta$0zz", ["@take", "@table"]),
        ("%r = memref.get_global @$0", ["@table"]),
        ("x.op @inner::@$0", ['@"odd one"']),
        ("cf.br ^next\n^b(%a: ind$0):", ["index"]),
        ("func.func @g() {$0}", ["return", "call"]),
        ("cf.br ^n$0", ["^next"]),
        ("%r = affine.apply #$0", ["#map", "#acc"]),
        ("x.op loc(#$0)", ["#place"]),
        ("%r = x.op : !p$0", ["!pair"]),
        ("%r = x.op : !llvm.pt$0", ["!llvm.ptr"]),
        ("%r = memref.load %m[%n] : $0", ["memref<4xf32>"]),
        ("%r = arith.extsi %k : i32 to i6$0", ["i64"]),
        ("%r = memref.alloc() : memref<4x?xf$0>", ["f64", "f32", "f16"]),
        ("%r = x.op : (i32, ind$0)", ["index"]),
        ("%r = memref.alloc() {$0} : memref<f32>", ["alignment"]),
        ("%r = memref.load %m[%n] {alignment = 4,\n  $0} : memref<4xf32>", ["nontemporal"]),
        ('%r = "arith.cmpi"(%k, %k) <{pre$0}>', ["predicate"]),
        ("%r = arith.cmpi $0", ["eq", "ne"]),
        ("%r = arith.cmpi sl$0x, %k, %k : i32", ["slt", "sle"]),
        ("%r = arith.addf %x, %x fastmath<nnan, ni$0> : f32", ["ninf"]),
        ("%r = arith.addi %k, %k ov$0", ["overflow"]),
        ("x.op {a = #arith.overflow<ns$0>}", ["nsw"]),
        ("scf.for %i = %n to %n s$0", ["step"]),
        # Dictionaries that are not closed, which the parser takes for regions.
        ("%r = memref.alloc() {$0", ["alignment"]),
        ("%r = memref.alloc() {al$0", ["alignment"]),
        ("%r = memref.load %m[%n] {alignment = 4, $0", ["nontemporal"]),
        ('%r = "arith.cmpi"(%k, %k) <{$0', ["predicate"]),
        ("linalg.generic {\n    i$0", ["indexing_maps", "iterator_types"]),
        ("linalg.generic {indexing_maps = [#map],\n    i$0\n  }", ["iterator_types"]),
        ("func.func @g() attributes {ll$0", ["llvm.emit_c_interface"]),
        ("x.op {special = 1}\n  x.op {sp$0", ["special"]),
        # An op that goes on, on another line.
        ("linalg.fill\n    i$0", ["ins"]),
        ("linalg.fill ins(%x : f32)\n    o$0", ["outs"]),
        ("%r = memref.load %m[%n] :\n    m$0", ["memref<4xf32>"]),
        ("scf.if %c {\n  } e$0", ["else"]),
        # Values.
        ("%r = arith.addi %k, $0", ["%k"]),
        ("%r = arith.addf x$0", ["%x"]),
        ("%r = call tak$0", ["@take"]),
        ("%r = affine.load %m[%n] : m$0", ["memref<4xf32>"]),
        ("scf.for %i = %$0", ["%n"]),
        ("%w = memref.alloc() : memref<4xi32>\n  memref.store %x, %$0", ["%m", "%w"]),
        ("affine.for %i = 0 to 4 {\naffine.for %j = 0 to 4 {\n%r = affine.load %m[%$0]\n}\n}", ["%i", "%j"]),
        # Types.
        ("%r = call @take(%x, %n) : $0", ["(f32, index) -> i32"]),
        ("%r = call @take(%x, %n) : (f32, $0)", ["index"]),
        ("%r = call @take(%x, %n) : (f32, index) -> $0", ["i32"]),
        ('%r = "x.op"(%x, %n) : $0', ["(f32, index) -> "]),
        ("%r = scf.for %i = %n to %n step %n iter_args(%a = %d, %b = %k) -> (f64, $0)", ["i32"]),
        ("%r = arith.index_cast %k : i32 to $0", ["index"]),
        ("%r = arith.sitofp %k : i32 to $0", ["f32", "f64"]),
        (
            "linalg.generic {indexing_maps = [], iterator_types = []} outs(%m : memref<4xf32>) {\n^b(%a: $0):\n}",
            ["f32"],
        ),
        ("%r = arith.select %c, %d, %d : $0", ["f64"]),
        ("%r = arith.constant 1.0 : $0", ["f64", "f32"]),
        ("%r = memref.load %m[%n] : mem$0ref<4xf32>", ["memref"]),
        ("%p = memref.alloc() : memref<4xf32, #map>\n  memref.dealloc %p : $0", ["memref<4xf32, #map>"]),
        ("%p = x.op : !my.box<4, f32>\n  x.use %p : !$0", ["!pair", "!my.box<4, f32>", "!my.box"]),
        ("x.op : !my.box<4x8xbf$0", ["bf16"]),
        ("x.op : vector<4xf8E4M3F$0", ["f8E4M3FN"]),
        ("x.op : !spirv.p$0", ["!spirv.ptr"]),
        ("x.op : memref<4xf32, $0>", ["strided", "affine_map"]),
        ("x.op : memref<4xf32, strided<[1], $0>>", ["offset"]),
        # Attributes.
        ("%r = arith.constant d$0", ["dense"]),
        ("x.op {a = array<$0>}", ["i64", "i32"]),
        ("%r = vector.transfer_read %m[%n], %x {in_bounds = [$0]}", ["true"]),
        ('linalg.generic {iterator_types = ["parallel", "r$0"]}', ["reduction"]),
        ('%r = llvm.icmp "sl$0"', ["slt", "sle"]),
        ("x.op {a = #nvvm.target<O = 3, c$0>}", ["chip"]),
        ("x.op {a = #gpu<address_s$0>}", ["address_space"]),
        ("x.op {a = affine_map<(i, j)[s] -> (i + $0)>}", ["j", "s", "i"]),
        ("x.op {a = affine_map<(d0, d1, $0)>}", ["d2"]),
        ("x.op {a = affine_map<(d0, d1) -> (d0-d$0)>}", ["d1", "d0"]),
        ("x.op {a = affine_map<(d0) -> (d0 f$0)>}", ["floordiv"]),
        ("%r = affine.load %m[%n m$0]", ["mod"]),
        ("func.func p$0", ["private", "public"]),
        ("cf.br ^exit\n^$0", ["^exit"]),
    ],
)
def test_the_best_come_first(body, first):
    assert [item.label for item in items(body)][: len(first)] == first


@pytest.mark.parametrize(
    "body", ["^$0", "func.func @$0", "x.op #bel$0", 'x.op "a @$0"', "%r = arith.constant 0xf$0", "#a = affine_map<(i$0"]
)
def test_nothing_is_offered(body):
    assert items(body) == []


def test_a_far_value_of_the_right_type_beats_many_near_ones():
    near = "".join(f"%v{n} = arith.constant 0 : i8\n" for n in range(80))
    assert items(f"{near}%r = math.sqrt %$0")[0].label == "%x"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ('%r = "arith.cmpi"(%k, %k) <{predicate = slt$0}>', "2 : i64"),
        ('%r = "arith.addf"(%x, %x) <{fastmath = fast$0}>', "#arith.fastmath<fast>"),
        ("%r = arith.addf %x, %x fastmath fast$0", "<fast>"),
        ("%r = memref.alloc() {al$0} : memref<f32>", "alignment = "),
    ],
)
def test_what_is_inserted(body, text):
    assert items(body)[0].text == text


@pytest.mark.parametrize(
    ("body", "snippet"),
    [
        ("%r = arith.addi$0", "arith.addi ${1:%lhs}, ${2:%rhs} : ${3:type}"),
        ("%r = memref.load$0", "memref.load ${1:%memref}[${2:%indices}] : ${3:type}"),
        ("%r = gpu.thread_id$0", "gpu.thread_id ${1|x,y,z|}"),
        ("scf.if$0", "scf.if ${1:%condition} {\n\t$2\n\\}"),
        ("scf.for %i = %n to %n step %n it$0", "iter_args(${1:%acc = %init}) -> (${2:type})"),
        ("linalg.conv_2d_nhwc_hwcf {strides = d$0}", "dense<${1:1}> : tensor<${2:2}xi64>"),
        ("%r = arith.addi$0 %k, %k : i32", ""),
        ('%r = "arith.addi$0', ""),
    ],
)
def test_snippets(body, snippet):
    assert items(body)[0].snippet == snippet


def test_a_dialects_words_stay_text_in_a_snippet():
    field = AttrField("e", AttrConstraint("", bool, enum=EnumDef("E", {"a|b": 0, "c": 1})))
    definition = OpDef("x.a$1", attributes={"e": field}, format=[["literal", "}"], ["literal", "\\"], ["var", "e"]])
    assert op_snippet("x.a$1", definition, Registry({})) == r'x.a\$1 \} \\ ${1|"a\|b",c|}'


@pytest.mark.parametrize(
    ("body", "active"),
    [
        ("%r = arith.addi $0", "%lhs"),
        ("%r = arith.addi %$0k, %k : i32", "%lhs"),
        ("%r = arith.addi %k, $0", "%rhs"),
        ("%r = arith.addi %k, %k : $0", "type(result)"),
        ("%r = memref.load %m[%n, $0]", "%indices…"),
        ("scf.for %i = %n to %$0n step %n {\n}", "%upperBound"),
        ("%r = call @take(%x, $0)", "index"),
        ("%r = call @f($0)", "%m: memref<4xf32>"),
        ('%r = "arith.addi"(%k, $0)', "%rhs"),
        ("%r = call @take(%x, %n) : $0", "type(operands)…"),
        ('%r = llvm.icmp "s$0"', "predicate"),
        ("%r = linalg.fill ins(%x : f32)\n    outs($0", "%outputs…"),
        ("%r = tensor.extract_slice %m[0] [$0]", "sizes…"),
        ("scf.if %c {\n$0\n}", None),
        ("x.op %k, $0", None),
    ],
)
def test_signature_help(body, active):
    found = signature_at(*at_cursor(SOURCE.replace("BODY", body)))
    assert (found and found.label[slice(*found.parameters[found.active].span)]) == active


@pytest.mark.parametrize("callee", ["x.func", "func.func oops"])
def test_signature_help_for_a_function_that_was_not_read(callee):
    head = f'{callee} @g(%a: !x.t<1, 2> {{s = ",)"}},\n    %b: (i1, i1) -> i1) {{\n  x.return %a\n}}\n'
    found = signature_at(*at_cursor(f"{head}x.func @h() {{\n  %r = x.call @g(%p[%q, %q], $0)\n}}"))
    assert [found.label[slice(*span)] for span, _ in found.parameters] == [
        '%a: !x.t<1, 2> {s = ",)"}',
        "%b: (i1, i1) -> i1",
    ]
    assert found.active == 1


def test_a_new_name_is_typed_after_its_sigil():
    [item, *_] = complete(*at_cursor("func.fu$0")).items
    assert item.snippet == "func.func @${1:name}(${2:%arg: type}) {\n\t$3\n\treturn\n\\}"


def test_a_signature_shows_optional_groups():
    found = signature_at(*at_cursor("%r = arith.addi $0"))
    assert found.label == "arith.addi %lhs, %rhs (overflow overflowFlags)? : type(result)"


def test_a_string_that_is_not_closed_is_read_once():
    line = '"a // b' + '\\"' * 1000
    assert statements._code(line)[0] == line
