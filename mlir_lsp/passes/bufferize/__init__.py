"""one-shot-bufferize, in three steps for each function.

`analysis` settles which tensors share a buffer, and puts a copy wherever a write would destroy a tensor that is still
needed. `freeing` says where each buffer dies. After these two, `conversion` can turn each op into its form on memrefs.
"""
