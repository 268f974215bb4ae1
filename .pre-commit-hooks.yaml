- id: mlir-lsp-check
  name: mlir-lsp check
  description: Report what is wrong in MLIR files.
  entry: mlir-lsp check
  language: python
  files: \.(mlir|ttir|ttgir)$
  # It checks files in parallel by itself, after one scan for the project's dialects.
  require_serial: true
