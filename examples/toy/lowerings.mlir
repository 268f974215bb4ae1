// What toy's ops mean. Sizes are dynamic, so that one function serves arrays of every size.

func.func @transpose(%matrix: tensor<?x?xf64>) -> tensor<?x?xf64> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %matrix, %c0 : tensor<?x?xf64>
  %columns = tensor.dim %matrix, %c1 : tensor<?x?xf64>
  %empty = tensor.empty(%columns, %rows) : tensor<?x?xf64>
  %result = linalg.transpose ins(%matrix : tensor<?x?xf64>) outs(%empty : tensor<?x?xf64>) permutation = [1, 0]
  return %result : tensor<?x?xf64>
}

func.func @delay(%signal: tensor<?xf64>, %shift: tensor<f64>) -> tensor<?xf64> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f64
  %length = tensor.dim %signal, %c0 : tensor<?xf64>

  // A loop bound is an index, so the shift is taken out of its tensor, kept within the signal, and converted.
  %length_i64 = arith.index_cast %length : index to i64
  %length_f64 = arith.sitofp %length_i64 : i64 to f64
  %asked = tensor.extract %shift[] : tensor<f64>
  %not_negative = arith.maxnumf %asked, %zero : f64
  %clamped = arith.minnumf %not_negative, %length_f64 : f64
  %whole = arith.fptosi %clamped : f64 to i64
  %start = arith.index_cast %whole : i64 to index

  %samples = memref.alloc(%length) : memref<?xf64>
  affine.for %i = 0 to %start {
    affine.store %zero, %samples[%i] : memref<?xf64>
  }
  affine.for %i = %start to %length {
    %earlier = affine.apply affine_map<(d0)[s0] -> (d0 - s0)>(%i)[%start]
    %sample = tensor.extract %signal[%earlier] : tensor<?xf64>
    affine.store %sample, %samples[%i] : memref<?xf64>
  }
  %result = bufferization.to_tensor %samples restrict : memref<?xf64> to tensor<?xf64>
  return %result : tensor<?xf64>
}

func.func @print_scalar(%scalar: tensor<f64>) {
  %number = tensor.extract %scalar[] : tensor<f64>
  vector.print %number : f64
  return
}

func.func @print_signal(%signal: tensor<?xf64>) {
  %c0 = arith.constant 0 : index
  %length = tensor.dim %signal, %c0 : tensor<?xf64>
  vector.print str "["
  affine.for %i = 0 to %length {
    affine.if affine_set<(d0) : (d0 - 1 >= 0)>(%i) {
      vector.print punctuation <comma>
    }
    %sample = tensor.extract %signal[%i] : tensor<?xf64>
    vector.print %sample : f64 punctuation <no_punctuation>
  }
  vector.print str "]\n"
  return
}

func.func @print_matrix(%matrix: tensor<?x?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %matrix, %c0 : tensor<?x?xf64>
  %columns = tensor.dim %matrix, %c1 : tensor<?x?xf64>
  affine.for %row = 0 to %rows {
    vector.print str "["
    affine.for %column = 0 to %columns {
      affine.if affine_set<(d0) : (d0 - 1 >= 0)>(%column) {
        vector.print punctuation <comma>
      }
      %element = tensor.extract %matrix[%row, %column] : tensor<?x?xf64>
      vector.print %element : f64 punctuation <no_punctuation>
    }
    vector.print str "]\n"
  }
  return
}
