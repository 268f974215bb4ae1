"""The syntax that MLIR writes in C++, as far as an editor needs it: that of whole ops, and of `custom<>` directives.

Slots are `%operand`, `!type`, `#attribute`, `@symbol`, `^successor`, `?anything`, and `&binding` for new values.
Where it can, a slot has the name of a part of the op. `{}` is a region, and `{=}` an attribute dictionary.
After a slot, `...` makes a list, and ⟨⟩ holds what a snippet has there; `a|b` is a choice.
In the ⟨⟩ of a region or a dictionary, only what is between backticks is to be filled in. «» is an option.
"""

_ATTRIBUTES = "« attributes {=}»"
_RESULTS = "« -> (!results...)»"
_TENSORS = "« -> !result_tensors»"
_ARGUMENTS = "(&arguments...⟨%arg: type⟩)"
_CARRIED = "&carried...⟨%acc = %init⟩"
_ITER_ARGS = f"« iter_args({_CARRIED}) -> (!results...)»"
_INS_AND_OUTS = "ins(%inputs... : !inputs...) outs(%outputs... : !outputs...)"
_INS_AND_INIT = "ins(%input : !input) outs(%init : !init)"
_ITERATORS = '{=}⟨indexing_maps = [`#map, #map`], iterator_types = [`"parallel"`]⟩'
_PAYLOAD = "{}⟨^bb0(`%in`: `type`, `%out`: `type`):\n\t`linalg.yield %in : type`⟩"
_MAP = "#map⟨#map⟩(%operands...)«[%symbols...]»"
_SUBSCRIPTS = "%memref[?indices...⟨%i⟩]"
_LINKAGE = "« ?linkage⟨internal|private|external|weak|weak_odr|linkonce|linkonce_odr|common|extern_weak⟩»"
_LAUNCH = " ".join(
    f"{name}(&{name}...⟨%{i}x, %{i}y, %{i}z⟩) in (&{sizes}...⟨%{s}x = %c1, %{s}y = %c1, %{s}z = %c1⟩)"
    for name, i, sizes, s in (("blocks", "b", "gridSizes", "g"), ("threads", "t", "blockSizes", "s"))
)
_ASYNC = "« async»« [%asyncDependencies...]»"
_PREFETCH = f"{_SUBSCRIPTS}, ?access⟨read|write⟩, locality<?locality⟨3⟩>, ?cache⟨data|instr⟩ : !memref"
_DMA = "%source[?from...⟨%i⟩], %target[?to...⟨%j⟩]"
_DMA_TYPES = "!source⟨memref<4xf32>⟩, !target⟨memref<4xf32, 1>⟩, !tag⟨memref<1xi32>⟩"
_STORAGE = '?storage⟨"Function"|"Input"|"Output"|"Private"|"StorageBuffer"|"Uniform"|"Workgroup"⟩'
_FUNCTIONAL = ": (!operands...) -> !results"

#: For an op that we have no definition of.
GENERIC = "(%operands...)«[^successors...]»« <{=}>»« ({})»« {=}» : (!operands...) -> !results"
#: For an op with no row below.
FUNCTION = f"« ?visibility⟨private|public|nested⟩» @sym_name{_ARGUMENTS}« -> !results»{_ATTRIBUTES} {{}}"
STRUCTURED = f"{_INS_AND_OUTS}{_TENSORS}"
_BINARY = f"ins(%lhs, %rhs : !lhs, !rhs) outs(%outputs : !outputs){_TENSORS}"

OPS = {
    **dict.fromkeys(("affine.apply", "affine.max", "affine.min"), _MAP),
    **dict.fromkeys(("affine.yield", "linalg.yield", "scf.yield"), "« %operands... : !operands...»"),
    "affine.dma_start": f"{_DMA}, %tag[?at...⟨%k⟩], %count«, %stride, %run» : {_DMA_TYPES}",
    "affine.dma_wait": "%tag[?at...⟨%i⟩], %count : !tag⟨memref<1xi32>⟩",
    "affine.for": f"&counter⟨%i⟩ = ?lowerBound⟨0⟩ to ?upperBound⟨%n⟩« step #step⟨2⟩»{_ITER_ARGS} {{}}",
    "affine.if": f"#condition⟨#set⟩(%dimensions...)«[%symbols...]»{_RESULTS} {{}}« else {{}}»",
    "affine.load": f"{_SUBSCRIPTS} : !memref",
    "affine.parallel": "(&counters...⟨%i⟩) = (?lowerBounds...⟨0⟩) to (?upperBounds...⟨%n⟩)« step (?steps...⟨2⟩)»"
    '« reduce (?reductions...⟨"addf"⟩) -> (!results...)» {}',
    "affine.prefetch": _PREFETCH,
    "affine.store": f"%value, {_SUBSCRIPTS} : !memref",
    "affine.vector_load": f"{_SUBSCRIPTS} : !memref, !result",
    "affine.vector_store": f"%value, {_SUBSCRIPTS} : !memref, !value",
    "arith.constant": "#value⟨0⟩ : !result",
    "arith.select": "%condition, %true_value, %false_value : !result",
    "async.execute": f"« [%dependencies...]»« (?operands...⟨%value as %unwrapped : !async.value<f32>⟩)»{_RESULTS} {{}}",
    "bufferization.alloc_tensor": "(%dynamic_sizes...)« copy(%copy)»« size_hint = %size_hint» : !result",
    "emitc.for": "&counter⟨%i⟩ = %lowerBound to %upperBound step %step {}",
    "emitc.if": "%condition {}« else {}»",
    "emitc.include": '#include⟨"file.h"⟩',
    "func.func": f"{FUNCTION}⟨``\n\treturn⟩",
    "gpu.func": f"@sym_name{_ARGUMENTS}« -> !results»« workgroup(&workgroup...⟨%shared: type⟩)»"
    f"« private(&private...⟨%own: type⟩)»« kernel»{_ATTRIBUTES} {{}}⟨``\n\tgpu.return⟩",
    "gpu.launch": f"{_ASYNC} {_LAUNCH}« dynamic_shared_memory_size %dynamicSharedMemorySize»"
    " {}⟨``\n\tgpu.terminator⟩",
    "gpu.warp_execute_on_lane_0": f"(%laneid)[#warp_size⟨32⟩]« args(%args... : !args...)»{_RESULTS} {{}}",
    "linalg.broadcast": f"{_INS_AND_INIT} dimensions = [#dimensions...⟨0⟩]",
    "linalg.contract": f"indexing_maps = [#indexing_maps...⟨#map, #map, #map⟩] {_BINARY}",
    "linalg.elementwise": f"kind = #linalg.elementwise_kind<?kind⟨add|sub|mul|div|exp|log|abs|negf|tanh⟩> {_BINARY}",
    "linalg.generic": f"{_ITERATORS} {_INS_AND_OUTS}« attrs = {{=}}» {_PAYLOAD}{_TENSORS}",
    "linalg.map": "{=}⟨ `math.exp` ⟩ ins(%inputs... : !inputs...) outs(%init : !init)",
    **dict.fromkeys(
        ("linalg.matmul", "linalg.batch_matmul"), f"« indexing_maps = [#indexing_maps...⟨#map, #map, #map⟩]» {_BINARY}"
    ),
    "linalg.reduce": "{=}⟨ `arith.addf` ⟩ ins(%inputs... : !inputs...) outs(%inits... : !inits...)"
    " dimensions = [#dimensions...⟨0⟩]",
    "linalg.transpose": f"{_INS_AND_INIT} permutation = [#permutation...⟨1, 0⟩]",
    "llvm.alloca": "%arraySize x !elem_type : (!arraySize⟨i64⟩) -> !res⟨!llvm.ptr⟩",
    "llvm.call": f"@callee(%operands...)« vararg(!var_callee_type)» {_FUNCTIONAL}",
    "llvm.call_intrinsic": f'#intrin⟨"llvm.name"⟩(%operands...) {_FUNCTIONAL}',
    "llvm.fcmp": '?predicate⟨"oeq"|"ogt"|"oge"|"olt"|"ole"|"one"|"ord"|"ueq"|"ugt"|"uge"|"ult"|"ule"|"une"|"uno"⟩'
    " %lhs, %rhs : !lhs",
    "llvm.func": f"{_LINKAGE} @sym_name{_ARGUMENTS}« -> !results»{_ATTRIBUTES} {{}}⟨``\n\tllvm.return⟩",
    "llvm.icmp": '?predicate⟨"eq"|"ne"|"slt"|"sle"|"sgt"|"sge"|"ult"|"ule"|"ugt"|"uge"⟩ %lhs, %rhs : !lhs',
    "llvm.invoke": f"@callee(%operands...) to ^normalDest unwind ^unwindDest {_FUNCTIONAL}",
    "llvm.landingpad": "« cleanup»« (?clauses...⟨catch %info : !llvm.ptr⟩)» : !res",
    "llvm.mlir.alias": f"{_LINKAGE} @sym_name : !alias_type {{}}",
    "llvm.mlir.global": f"{_LINKAGE}« constant» @sym_name(#value⟨0 : i32⟩) : !global_type« {{}}»",
    "memref.alloca_scope": f"{_RESULTS} {{}}",
    "memref.dma_start": f"{_DMA}, %count, %tag[?at...⟨%k⟩]«, %stride, %run» : {_DMA_TYPES}",
    "memref.generic_atomic_rmw": "%memref[%indices...] : !memref"
    " {}⟨^bb0(`%old`: `type`):\n\t`memref.atomic_yield %old : type`⟩",
    "memref.prefetch": _PREFETCH,
    "memref.transpose": "%in ?permutation⟨(i, j) -> (j, i)⟩ : !in to !result0",
    "omp.loop_nest": "(&counters...⟨%i⟩) : !loop_lower_bounds = (%loop_lower_bounds...) to (%loop_upper_bounds...)"
    "« inclusive» step (%loop_steps...) {}⟨``\n\tomp.yield⟩",
    "scf.execute_region": f"{_RESULTS} {{}}⟨``\n\tscf.yield⟩",
    "scf.for": f"« unsigned» &counter⟨%i⟩ = %lowerBound to %upperBound step %step{_ITER_ARGS}« : !lowerBound» {{}}",
    "scf.forall": "(&counters...⟨%i⟩)« = (?lowerBounds...⟨0⟩) to (?upperBounds...⟨%n⟩) step (?steps...⟨1⟩)»"
    " in (?counts...⟨%n⟩)« shared_outs(&outputs...⟨%out = %init⟩) -> (!results...)» {}",
    "scf.forall.in_parallel": "{}",
    "scf.if": f"%condition{_RESULTS} {{}}« else {{}}»",
    "scf.parallel": "(&counters...⟨%i⟩) = (%lowerBound...) to (%upperBound...) step (%step...)"
    "« init (%initVals...) -> (!results...)» {}",
    "scf.while": f"({_CARRIED}) : (!inits...) -> !results {{}}⟨`scf.condition(%go) %acc : type`⟩"
    " do {}⟨^bb0(`%next`: `type`):\n\t`scf.yield %next : type`⟩",
    "shape.assuming": f"%witness{_RESULTS} {{}}",
    "shape.const_shape": "[#shape...⟨1, 2⟩] : !result⟨!shape.shape⟩",
    "spirv.BranchConditional": "%condition, ^trueTarget, ^falseTarget",
    "spirv.CompositeExtract": "%composite[#indices...⟨0 : i32⟩] : !composite⟨vector<4xf32>⟩",
    "spirv.CompositeInsert": "%object, %composite[#indices...⟨0 : i32⟩] : !object into !composite",
    "spirv.Constant": "#value⟨0⟩ : !constant",
    "spirv.EntryPoint": '?model⟨"GLCompute"|"Kernel"|"Vertex"|"Fragment"⟩ @fn«, @interface...»',
    "spirv.func": f'@sym_name{_ARGUMENTS}« -> !results» ?control⟨"None"|"Inline"|"DontInline"|"Pure"|"Const"⟩'
    f"{_ATTRIBUTES} {{}}",
    "spirv.GlobalVariable": '@sym_name« bind(?set⟨0⟩, ?binding⟨0⟩)»« built_in(?name⟨"WorkgroupId"⟩)»'
    " : !type⟨!spirv.ptr<f32, Input>⟩",
    "spirv.Load": f"{_STORAGE} %ptr : !value",
    **dict.fromkeys(("spirv.mlir.loop", "spirv.mlir.selection"), "« -> !results...» {}"),
    "spirv.module": "« @sym_name» ?addressing⟨Logical|Physical32|Physical64⟩ ?memory⟨GLSL450|OpenCL|Vulkan|Simple⟩"
    f"« requires #vce_triple⟨#spirv.vce<v1.0, [Shader], []>⟩»{_ATTRIBUTES} {{}}",
    "spirv.SpecConstant": "@sym_name« spec_id(?id⟨0⟩)» = #default_value⟨0 : i32⟩",
    "spirv.Store": f"{_STORAGE} %ptr, %value : !value",
    "spirv.Variable": "« init(%initializer)» : !pointer⟨!spirv.ptr<f32, Function>⟩",
    "tosa.variable": "@sym_name« = #initial_value⟨dense<0>⟩» : !type⟨tensor<4xi32>⟩",
    "vector.contract": f"{_ITERATORS} %lhs, %rhs, %acc : !lhs, !rhs into !acc",
    "vector.mask": "%mask«, %passthru» {} : !mask« -> !results»",
    "vector.outerproduct": "%lhs, %rhs«, %acc» : !lhs, !rhs",
    "vector.transfer_read": "%base[%indices...], %padding«, %mask» : !base, !vector",
    "vector.transfer_write": "%valueToStore, %base[%indices...]«, %mask» : !valueToStore, !base",
}

_INDICES = "[?{0}...⟨%{0}⟩]"
#: By `Name` or `dialect.Name`. `{0}` is the name of the directive's first argument.
DIRECTIVES = {
    **dict.fromkeys(("DynamicIndexList", "PackedOrDynamicIndexList"), _INDICES),
    **dict.fromkeys(("InsertExtractValueElementType", "ShuffleType"), ""),
    "AllReduceOperation": "?op⟨add|mul|minui|minsi|minnumf|maxui|maxsi|maxnumf|and|or|xor|minimumf|maximumf⟩",
    "AsyncDependencies": _ASYNC,
    "AwaitResultType": "!{0}",
    "GEPIndices": "?indices...⟨0⟩",
    "GlobalMemrefOpTypeAndInitialValue": "!type« = #initial_value⟨dense<0.0>⟩»",
    "LLVMLinkage": _LINKAGE,
    "LaunchDimType": "« : !gridSizeX»",
    "LaunchFuncOperands": "« args(?arguments...⟨%value : type⟩)»",
    "OffloadingHandler": "« <#offloadingHandler>»",
    "OptionalDynamicIndexList": f"« {_INDICES}»",
    "SemiFunctionType": "(!{0}) -> !results",
    "SequenceOpOperands": "« %root : !root»",
    "SingleBlockRegion": "{}",
    "SwitchCases": "« case #cases⟨0⟩ {}»",
    "cf.SwitchOpCases": "default: ^defaultDestination«, ?cases...⟨0: ^next⟩»",
    "llvm.SwitchOpCases": "[?cases...⟨0: ^next⟩]",
    "IndirectBrOpSucessors": "[^successors...]",
}
