#ifndef TOY_DIALECT
#define TOY_DIALECT

include "mlir/IR/OpBase.td"

def Toy_Dialect : Dialect {
  let name = "toy";
  let cppNamespace = "::toy";
  let summary = "Signals and matrices of doubles";
}

class Toy_Op<string mnemonic, list<Trait> traits = []> : Op<Toy_Dialect, mnemonic, traits>;

def Toy_Scalar : 0DTensorOf<[F64]>;
def Toy_Signal : 1DTensorOf<[F64]>;
def Toy_Matrix : 2DTensorOf<[F64]>;
def Toy_Array : RankedTensorOf<[F64]>;

#endif
