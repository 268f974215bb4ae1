"""convert-to-llvm. To lower more ops, write a module of `@lowers` patterns here, and name it in `driver.MODULES`."""
