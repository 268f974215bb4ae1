"""Constants hold what MLIR reads in them, and a large splat or sparse one is never written out."""

import pytest
from support.running import output_of, run


def test_elements_are_read_as_mlir_reads_them():
    constants = {
        "dense_resource<b> : tensor<2xi32>": "[3, 4]",
        'dense_resource<"a b"> : tensor<3xi1>': "[1, 0, 1]",
        "dense_resource<b> : tensor<1xindex>": f"[{4 << 32 | 3}]",
        "dense_resource<one> : tensor<f32>": "1",
        "dense_resource<one> : tensor<2xf16>": "[0, 1.875]",
        'dense<"0x05"> : tensor<3xi1>': "[1, 0, 1]",
        'dense<"0x0F71"> : tensor<2xi4>': "[-1, 1]",
        "sparse<[[0], [0]], [4, 5]> : tensor<2xi32>": "[4, 0]",
        "sparse<1, 7> : tensor<2x2xi32>": "[[0, 0], [0, 7]]",
        "sparse<> : tensor<2xf32>": "[0, 0]",
    }
    lines = [f"%c{n} = arith.constant {constant}" for n, constant in enumerate(constants)]
    types = ", ".join(constant.split(" : ")[1] for constant in constants)
    text = f"""func.func @main() -> ({types}) {{
      {" ".join(lines)}
      return {", ".join(f"%c{n}" for n in range(len(lines)))} : {types}
    }}
    {{-# external_resources: {{ other: {{ b: "0x040000000900000009000000" }} }},
      dialect_resources: {{ builtin: {{
      // b: "0x040000000700000008000000",
      b: "0x040000000100000002000000", "a\\20b": "0x01000000010001", one: // a comment
      "0x040000000000803F", b: "0x040000000300000004000000" }} }} #-}}"""
    assert "".join(output_of(text).split()) == "".join(constants.values()).replace(" ", "")


@pytest.mark.parametrize(
    ("entry", "words"),
    [('b: "0x0400000001000000"', "holds 4 bytes, but 'tensor<2xi32>' takes 8"), ('c: "0x04000000"', "no data")],
)
def test_a_resource_must_hold_every_element(entry, words):
    text = f"""func.func @main() -> tensor<2xi32> {{
      %t = arith.constant dense_resource<b> : tensor<2xi32>
      return %t : tensor<2xi32>
    }}
    {{-# dialect_resources: {{ builtin: {{ {entry} }} }} #-}}"""
    outcome, _ = run(text)
    assert outcome.status == "error" and words in outcome.message


def test_large_splat_and_sparse_constants_stay_short():
    constants = [
        ("dense<1.5>", "f32", "1.5 1.5"),
        ("dense<0.0>", "f64", "0 0"),
        ("dense<true>", "i1", "1 1"),
        ("dense<-3>", "i4", "-3 -3"),
        ('dense<"0x0102">', "i16", "513 513"),
        ("sparse<[[999, 999], [3, 4]], [5, 6]>", "i32", "0 5"),
        ("dense<(1.0, 2.0)>", "complex<f32>", "2 2"),
    ]
    lines = []
    for n, (value, element, _) in enumerate(constants):
        type_ = f"tensor<1000x1000x{element}>"
        lines.append(f"%t{n} = arith.constant {value} : {type_}")
        for index in "ij":
            lines.append(f"%{index}{n} = tensor.extract %t{n}[%{index}, %{index}] : {type_}")
            if element.startswith("complex"):
                lines.append(f"%im{index} = complex.im %{index}{n} : {element} vector.print %im{index} : f32")
            else:
                lines.append(f"vector.print %{index}{n} : {element}")
    text = "\n".join(["func.func @main(%i: index, %j: index) {", *lines, "return }"])
    assert output_of(text, "0", "999").split() == " ".join(printed for *_, printed in constants).split()
    assert len(output_of(text, emit="llvm")) < 50_000


def test_globals_may_take_more_than_two_gigabytes():
    type_ = "memref<3000000000xi8>"
    text = f"""memref.global @zeros : {type_} = dense<0>
    memref.global @unset : {type_} = uninitialized
    func.func @main(%i: index, %x: i8) -> (i8, i8) {{
      %zeros = memref.get_global @zeros : {type_}
      %unset = memref.get_global @unset : {type_}
      memref.store %x, %unset[%i] : {type_}
      %a = memref.load %zeros[%i] : {type_}
      %b = affine.load %unset[2999999999] : {type_}
      return %a, %b : i8, i8
    }}"""
    assert output_of(text, "2999999999", "5") == "0\n5\n"
