"""one-shot-bufferize, in three steps for each function.

`analysis` settles which tensors share a buffer, and puts a copy wherever a write would destroy a tensor that is still
needed. With `free-buffers`, `freeing` says where each buffer dies. Then `conversion` turns each op into its form on
memrefs.
"""
