// Every `include "mlir/..."` leads here when no MLIR is installed.
#ifndef MLIR_LSP_PRELUDE
#define MLIR_LSP_PRELUDE
// Projects test this to see whether they were included after OpBase.td.
#define OP_BASE
include "basics.td"
include "types.td"
include "attributes.td"
include "definitions.td"
include "enums.td"
include "traits.td"
#endif
