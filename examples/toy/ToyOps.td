#ifndef TOY_OPS
#define TOY_OPS

include "ToyDialect.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Toy_ConstantOp : Toy_Op<"constant", [Pure, AllTypesMatch<["value", "result"]>]> {
  let summary = "An array that is written out in the program";
  let arguments = (ins F64ElementsAttr:$value);
  let results = (outs Toy_Array:$result);
  let assemblyFormat = "attr-dict $value";
}

class Toy_PairwiseOp<string mnemonic> : Toy_Op<mnemonic, [Pure, AllTypesMatch<["left", "right", "result"]>]> {
  let arguments = (ins Toy_Array:$left, Toy_Array:$right);
  let results = (outs Toy_Array:$result);
  let assemblyFormat = "$left `,` $right attr-dict `:` type($result)";
}

def Toy_AddOp : Toy_PairwiseOp<"add"> {
  let summary = "The sum of each pair of elements";
}

def Toy_MulOp : Toy_PairwiseOp<"mul"> {
  let summary = "The product of each pair of elements";
}

def Toy_TransposeOp : Toy_Op<"transpose", [Pure]> {
  let summary = "A matrix whose rows are the columns of another";
  let arguments = (ins Toy_Matrix:$matrix);
  let results = (outs Toy_Matrix:$result);
  let assemblyFormat = "$matrix attr-dict `:` type($matrix) `->` type($result)";
}

def Toy_DelayOp : Toy_Op<"delay", [Pure, AllTypesMatch<["signal", "result"]>]> {
  let summary = "A signal that starts later";
  let description = [{
    Moves each sample `shift` places towards the end, and fills the start with zeros: `[10, 20, 30]` by 2 is
    `[0, 0, 10]`. The shift is known only at run time. It is rounded towards zero, and a negative one counts as 0.
  }];
  let arguments = (ins Toy_Signal:$signal, Toy_Scalar:$shift);
  let results = (outs Toy_Signal:$result);
  let assemblyFormat = "$signal `by` $shift attr-dict `:` type($signal) `,` type($shift)";
}

def Toy_PrintOp : Toy_Op<"print"> {
  let summary = "Prints an array, a row to a line";
  let arguments = (ins Toy_Array:$array);
  let assemblyFormat = "$array attr-dict `:` type($array)";
}

#endif
