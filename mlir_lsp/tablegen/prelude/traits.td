// Traits, interfaces and effects. An interface that is not here needs no stand-in: it changes no syntax and no rule.

class TraitList<list<Trait> members> : Trait { list<Trait> traits = members; }
class NativeTrait<string name, string entity = "", code declaration = "", code definition = ""> : Trait {
  string trait = name;
  string cppNamespace = "::mlir::" # entity # "Trait";
}
class NativeOpTrait<string name, list<Trait> needs = [], code declaration = "", code definition = "">
    : NativeTrait<name, "Op"> { list<Trait> dependentTraits = needs; }
class NativeTypeTrait<string name, code declaration = "", code definition = ""> : NativeTrait<name, "Type">;
class NativeAttrTrait<string name, code declaration = "", code definition = ""> : NativeTrait<name, "Attribute">;
class ParamNativeOpTrait<string name, string given, list<Trait> needs = []>
    : NativeOpTrait<name # "<" # given # ">::Impl", needs>;
class PredTrait<string about, Pred test> : Trait { Pred predicate = test; }
class PredOpTrait<string about, Pred test, list<Trait> needs = []> : PredTrait<about, test>;
class StructuralOpTrait;
// It only shapes the C++ builders.
def FirstAttrDerivedResultType : TraitList<[]>;

foreach name = ["AffineScope", "AttrSizedOperandSegments", "AttrSizedResultSegments", "AutomaticAllocationScope",
                "ConstantLike", "Elementwise", "HasOnlyGraphRegion", "MemRefsNormalizable", "NoRegionArguments",
                "NoTerminator", "ResultsAreBoolLike", "ResultsAreFloatLike", "ResultsBroadcastableShape",
                "SameOperandsAndResultElementType", "SameOperandsAndResultRank", "SameOperandsAndResultShape",
                "SameOperandsAndResultType", "SameOperandsElementType", "SameOperandsShape", "SameTypeOperands",
                "SameVariadicOperandSize", "SameVariadicResultSize", "Scalarizable", "SingleBlock", "SymbolTable",
                "Tensorizable", "Vectorizable", "ReturnLike", "RecursiveMemoryEffects",
                "AlwaysSpeculatableImplTrait", "RecursivelySpeculatableImplTrait",
                "FunctionalStyleTransformOpTrait", "ParamProducerTransformOpTrait", "TransformEachOpTrait",
                "ReportTrackingListenerFailuresOpTrait"] in
  def name : NativeOpTrait<name>;
foreach name = ["SingleOpMatcher", "SingleValueMatcher"] in
  def name : NativeOpTrait<name> { string extraDeclaration = ""; }
foreach name = ["Commutative", "Idempotent", "Involution", "IsolatedFromAbove", "Terminator"] in
  def name : NativeOpTrait<"Is" # name>;
class HasParent<string parent> : ParamNativeOpTrait<"HasParent", parent>;
class ParentOneOf<list<string> parents> : HasParent<!interleave(parents, ", ")>;
class SingleBlockImplicitTerminator<string last>
    : ParamNativeOpTrait<"SingleBlockImplicitTerminator", last, [SingleBlock]>;
def GraphRegionNoTerminator : TraitList<[NoTerminator, SingleBlock, HasOnlyGraphRegion]>;
def ElementwiseMappable : TraitList<[Elementwise, Scalarizable, Vectorizable, Tensorizable]>;

class AllMatchSameOperatorTrait<list<string> names, string view, string about> : PredOpTrait<about,
    And<!foreach(name, !tail(names), CPred<"(" # !subst("$_self", "$" # !head(names), view) # ") == ("
                                               # !subst("$_self", "$" # name, view) # ")">)>> {
  list<string> values = names;
}
class AllTypesMatch<list<string> names> : AllMatchSameOperatorTrait<names, "$_self.getType()", "">;
class AllShapesMatch<list<string> names> : AllMatchSameOperatorTrait<names, "$_self.getType().getShape()", "">;
class AllRanksMatch<list<string> names> : AllMatchSameOperatorTrait<names, "$_self.getType().getRank()", "">;
class AllElementCountsMatch<list<string> names>
    : AllMatchSameOperatorTrait<names, "$_self.getType().getNumElements()", "">;
class AllElementTypesMatch<list<string> names>
    : AllMatchSameOperatorTrait<names, "getElementTypeOrSelf($_self.getType())", "">;
class TypesMatchWith<string about, string from, string to, string how, string compare = "std::equal_to<>()">
    : PredOpTrait<about, CPred<compare # "(" # !subst("$_self", "$" # from # ".getType()", how)
                                       # ", $" # to # ".getType())">> {
  string lhs = from;
  string rhs = to;
  string transformer = how;
}
class OptionalTypesMatchWith<string about, string from, string to, string how, string compare = "">
    : TypesMatchWith<about, from, to, how, "undecided">;
class RangedTypesMatchWith<string about, string from, string to, string how>
    : TypesMatchWith<about, from, to, how, "llvm::equal">;

class Interface<string name, list<Interface> bases = []> : Trait, _Documented {
  string cppInterfaceName = name;
  string cppNamespace = "";
  list<Interface> baseInterfaces = bases;
}
class OpInterface<string name, list<Interface> bases = []> : Interface<name, bases> { list<Trait> dependentTraits = []; }
class TypeInterface<string name, list<Interface> bases = []> : Interface<name, bases>, Type<_Undecided>;
class AttrInterface<string name, list<Interface> bases = []> : Attr<_Undecided>, Interface<name, bases>;
class _Overrides<list<string> methods> : Trait { list<string> alwaysOverriddenMethods = methods; }
class DeclareOpInterfaceMethods<Interface declared, list<string> methods = []>
    : TraitList<[declared, _Overrides<methods>]>;
class DeclareTypeInterfaceMethods<Interface declared, list<string> methods = []> : TraitList<[declared]>;
class DeclareAttrInterfaceMethods<Interface declared, list<string> methods = []> : TraitList<[declared]>;

def Symbol : OpInterface<"SymbolOpInterface">;
def FunctionOpInterface : OpInterface<"FunctionOpInterface", [Symbol]>;
foreach name = ["ConditionallySpeculatable", "RegionKindInterface", "InferTypeOpInterface", "OpAsmOpInterface",
                "DestinationStyleOpInterface", "OffsetSizeAndStrideOpInterface"] in def name : OpInterface<name>;
foreach name = ["InferTypeOpAdaptor", "InferTypeOpAdaptorWithIsCompatible", "InferTensorType", "InferTensorTypeAdaptor",
                "InferTensorTypeWithReify", "InferTensorTypeAdaptorWithReify"] in
  def name : TraitList<[InferTypeOpInterface]>;
foreach name = ["InferShapedTypeOpAdaptor", "InferShapedTypeOpAdaptorWithReify"] in def name : TraitList<[]>;
foreach kind = ["Handle", "Param", "ValueHandle"] in
  def Transform#kind#TypeInterface : TypeInterface<"Transform" # kind # "TypeInterface">;
def TypedAttrInterface : AttrInterface<"TypedAttr"> {
  let predicate = _Is<"TypedAttr">;
  let storageType = "::mlir::TypedAttr";
}

class Resource<string name>;
def DefaultResource : Resource<"">;
def AutomaticAllocationScopeResource : Resource<"">;
class EffectRange;
def FullEffect : EffectRange;
def PartialEffect : EffectRange;
class MemoryEffect<string kind> : OpVariableDecorator { string effect = kind; }
class MemAlloc<Resource on, int stage = 0, EffectRange range = ?> : MemoryEffect<"Allocate">;
class MemFree<Resource on, int stage = 0, EffectRange range = ?> : MemoryEffect<"Free">;
class MemRead<Resource on, int stage = 0, EffectRange range = ?> : MemoryEffect<"Read">;
class MemWrite<Resource on, int stage = 0, EffectRange range = ?> : MemoryEffect<"Write">;
class MemReadAt<int stage, EffectRange range = ?> : MemoryEffect<"Read">;
class MemWriteAt<int stage, EffectRange range = ?> : MemoryEffect<"Write">;
def MemAlloc : MemAlloc<DefaultResource>;
def MemFree : MemFree<DefaultResource>;
def MemRead : MemRead<DefaultResource>;
def MemWrite : MemWrite<DefaultResource>;
class MemoryEffects<list<MemoryEffect> all = []> : OpInterface<"MemoryEffectOpInterface"> {
  list<MemoryEffect> effects = all;
}
def NoMemoryEffect : MemoryEffects<[]>;
def AlwaysSpeculatable : TraitList<[ConditionallySpeculatable, AlwaysSpeculatableImplTrait]>;
def RecursivelySpeculatable : TraitList<[ConditionallySpeculatable, RecursivelySpeculatableImplTrait]>;
def Pure : TraitList<[AlwaysSpeculatable, NoMemoryEffect]>;
