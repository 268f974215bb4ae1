// Every `include "mlir/..."` leads here when no MLIR is installed.
#ifndef MLIR_LSP_PRELUDE
#define MLIR_LSP_PRELUDE
include "basics.td"
include "types.td"
include "attributes.td"
include "definitions.td"
include "enums.td"
include "traits.td"
#endif
