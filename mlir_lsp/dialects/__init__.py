"""The bundled catalogue, and the syntax and rules that MLIR writes in C++."""
