- id: mlir-lsp-check
  name: mlir-lsp check
  description: Report what is wrong in MLIR files.
  entry: mlir-lsp check
  language: python
  files: \.(mlir|ttir|ttgir)$
  # It checks files in parallel by itself, after one scan for the project's dialects.
  require_serial: true
- id: mlir-lsp-fmt
  name: mlir-lsp fmt
  description: Tidy the white space in MLIR files.
  entry: mlir-lsp fmt
  language: python
  files: \.(mlir|ttir|ttgir)$
