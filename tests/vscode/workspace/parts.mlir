// RUN: my-opt %s --split-input-file --cse
func.func private @first()
// -----
func.func private @second()
