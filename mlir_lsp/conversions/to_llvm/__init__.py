"""The lowering to the llvm dialect. To lower one more op, add a `@lowers` pattern to its dialect's module here."""
