include "mlir/IR/OpBase.td"

def Lamp_Dialect : Dialect {
  let name = "lamp";
}

def Lamp_DimOp : Op<Lamp_Dialect, "dim"> {
  let summary = "Turns the lamp down";
  let arguments = (ins I32:$level);
}
