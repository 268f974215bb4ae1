"""An alloca in a loop does not use up the stack, and does not share memory with one that is still in use."""

from support.running import output_of

CONSTANTS = "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n%c3 = arith.constant 3 : index"


def test_allocas_in_loops_take_the_same_memory():
    """Each loop would take 4 GB, or 400 MB for the descriptors."""
    text = f"""func.func @echo(%m: memref<?xindex>, %i: index) -> index attributes {{no_inline}} {{
      affine.store %i, %m[0] : memref<?xindex>
      %x = affine.load %m[0] : memref<?xindex>
      return %x : index
    }}
    func.func @rank(%m: memref<*xindex>) -> index attributes {{no_inline}} {{
      %c0 = arith.constant 0 : index
      %size = memref.dim %m, %c0 : memref<*xindex>
      return %size : index
    }}
    func.func @main(%n: index, %size: index, %many: index, %given: memref<?xindex>) -> (index, index, index) {{
      {CONSTANTS}
      %static = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %c0) -> index {{
        %m = memref.alloca() : memref<100000xindex>
        %view = memref.cast %m : memref<100000xindex> to memref<?xindex>
        %x = func.call @echo(%view, %i) : (memref<?xindex>, index) -> index
        %next = arith.addi %sum, %x : index
        scf.yield %next : index
      }}
      cf.br ^loop(%c0 : index)
    ^loop(%i: index):
      %growing = arith.addi %size, %i : index
      %m = memref.alloca(%growing) : memref<?xindex>
      %last = arith.subi %growing, %c1 : index
      memref.store %i, %m[%last] : memref<?xindex>
      %x = func.call @echo(%m, %i) : (memref<?xindex>, index) -> index
      %dynamic = arith.addi %x, %c1 : index
      %more = arith.cmpi ult, %dynamic, %n : index
      cf.cond_br %more, ^loop(%dynamic : index), ^done
    ^done:
      %unranked = scf.for %j = %c0 to %many step %c1 iter_args(%sum = %c0) -> index {{
        %u = memref.cast %given : memref<?xindex> to memref<*xindex>
        %count = func.call @rank(%u) : (memref<*xindex>) -> index
        %next = arith.addi %sum, %count : index
        scf.yield %next : index
      }}
      return %static, %dynamic, %unranked : index, index, index
    }}"""
    printed = output_of(text, "5000", "100000", "10000000", "[1, 2]")
    assert printed.split() == [str(sum(range(5000))), "5000", "20000000"]


def carrying(allocation, type_, barrier=""):
    """Prints 0, 1 and 2, each from the buffer of the iteration before."""
    return f"""%first = {allocation} : {type_}
      memref.store %c0, %first[%c0] : {type_}
      %last = scf.for %i = %c0 to %n step %c1 iter_args(%earlier = %first) -> {type_} {{
        %m = {allocation} : {type_}
        %next = arith.addi %i, %c1 : index
        memref.store %next, %m[%c0] : {type_}
        {barrier}
        %x = memref.load %earlier[%c0] : {type_}
        vector.print %x : index
        scf.yield %m : {type_}
      }}"""


def test_an_alloca_that_outlives_its_iteration_keeps_its_memory():
    static, dynamic = ("memref.alloca()", "memref<1xindex>"), ("memref.alloca(%n)", "memref<?xindex>")
    text = f"""func.func @main(%n: index) {{
      {CONSTANTS}
      scf.execute_region {{ {carrying(*static)} scf.yield }}
      scf.execute_region {{ {carrying(*dynamic)} scf.yield }}
      %boxes = memref.alloca() : memref<3xmemref<index>>
      scf.for %i = %c0 to %n step %c1 {{
        %m = memref.alloca() : memref<index>
        memref.store %i, %m[] : memref<index>
        memref.store %m, %boxes[%i] : memref<3xmemref<index>>
      }}
      scf.for %i = %c0 to %n step %c1 {{
        %m = memref.load %boxes[%i] : memref<3xmemref<index>>
        %x = memref.load %m[] : memref<index>
        vector.print %x : index
      }}
      return
    }}"""
    assert "".join(output_of(text, "3").split()) == "012" * 3


def test_each_thread_keeps_its_allocas_across_barriers():
    launch = """gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c3, %sy = %c1, %sz = %c1)"""
    text = f"""func.func @main(%n: index) {{
      {CONSTANTS}
      {launch} {{ {carrying("memref.alloca()", "memref<1xindex>", "gpu.barrier")} gpu.terminator }}
      {launch} {{
        %m = memref.alloca(%n) : memref<?xindex>
        memref.store %tx, %m[%c0] : memref<?xindex>
        gpu.barrier
        %x = memref.load %m[%c0] : memref<?xindex>
        vector.print %x : index
        gpu.terminator
      }}
      return
    }}"""
    assert "".join(output_of(text, "3").split()) == "000111222" + "012"
