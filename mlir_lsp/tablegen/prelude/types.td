// Constraints on types.

class Type<Pred test, string about = "", string cpp = "::mlir::Type"> : TypeConstraint<test, about, cpp> {
  string description = "";
  string builderCall = "";
}
class BuildableType<code call> { code builderCall = call; }
class TypeAlias<Type same, string about = ""> : Type<same.predicate, about, same.cppType>, BuildableType<same.builderCall>;
class DialectType<Dialect owner, Pred test, string about = "", string cpp = "::mlir::Type"> : Type<test, about, cpp> {
  Dialect dialect = owner;
}
class _Group<Type each> : TypeConstraint<each.predicate> { Type baseType = each; }
class Optional<Type each> : _Group<each>;
class Variadic<Type each> : _Group<each>;
class VariadicOfVariadic<Type each, string sizes> : Variadic<each> { string segmentAttrName = sizes; }

class AnyTypeOf<list<Type> choices, string about = "", string cpp = "::mlir::Type">
    : Type<Or<!foreach(choice, choices, choice.predicate)>, about, cpp> { list<Type> allowedTypes = choices; }
class AllOfType<list<Type> all, string about = "", string cpp = "::mlir::Type">
    : Type<And<!foreach(one, all, one.predicate)>, about, cpp>;
class ConfinedType<Type base, list<Pred> tests, string about = "", string cpp = "::mlir::Type">
    : Type<And<[base.predicate] # tests>, about, cpp>;
class _Builtin<string cpp, string call = ""> : Type<_Is<cpp>, "", "::mlir::" # cpp>, BuildableType<call>;

def AnyType : Type<TruePred>;
def NoneType : _Builtin<"NoneType", "$_builder.getNoneType()">;
def Index : _Builtin<"IndexType", "$_builder.getIndexType()">;
def FunctionType : _Builtin<"FunctionType">;
foreach kind = ["Integer", "Float", "Complex", "Tuple"] in def Any#kind : _Builtin<kind # "Type">;
foreach kind = ["Integer", "Tuple"] in def Builtin_#kind : _Builtin<kind # "Type">;
foreach sign = ["Signless", "Signed", "Unsigned"] in def Any#sign#Integer : Type<CPred<"$_self.is" # sign # "Integer()">>;
def AnySignlessIntegerOrIndex : Type<CPred<"$_self.isSignlessIntOrIndex()">>;

class _Integer<string sign, int width, string more = ""> : Type<CPred<"$_self.is" # sign # "Integer(" # width # ")">>,
    BuildableType<!if(!empty(sign), "", "$_builder.getIntegerType(" # width # more # ")")> { int bitwidth = width; }
class AnyI<int width> : _Integer<"", width>;
class I<int width> : _Integer<"Signless", width>;
class SI<int width> : _Integer<"Signed", width, ", true">;
class UI<int width> : _Integer<"Unsigned", width, ", false">;
class F<int width> : _Builtin<"Float" # width # "Type", "$_builder.getF" # width # "Type()"> { int bitwidth = width; }
foreach width = [1, 8, 16, 32, 64, 128] in {
  def AnyI#width : AnyI<width>;
  def I#width : I<width>;
  def SI#width : SI<width>;
  def UI#width : UI<width>;
}
foreach width = [16, 32, 64, 80, 128] in def F#width : F<width>;
class _Float<string cpp> : _Builtin<cpp # "Type", "::mlir::" # cpp # "Type::get($_builder.getContext())">;
def BF16 : _Float<"BFloat16">;
def TF32 : _Float<"FloatTF32">;
foreach form = ["4E2M1FN", "6E2M3FN", "6E3M2FN", "8E3M4", "8E4M3", "8E4M3FN", "8E4M3FNUZ", "8E4M3B11FNUZ", "8E5M2",
                "8E5M2FNUZ", "8E8M0FNU"] in def F#form : _Float<"Float" # form>;
class AnyIntOfWidths<list<int> widths> : AnyTypeOf<!foreach(width, widths, AnyI<width>)>;
class SignlessIntOfWidths<list<int> widths> : AnyTypeOf<!foreach(width, widths, I<width>)>;
class SignedIntOfWidths<list<int> widths> : AnyTypeOf<!foreach(width, widths, SI<width>)>;
class UnsignedIntOfWidths<list<int> widths> : AnyTypeOf<!foreach(width, widths, UI<width>)>;
class FloatOfWidths<list<int> widths> : AnyTypeOf<!foreach(width, widths, F<width>)>;

class ContainerType<Type item, Pred outer, code getItem, string about, string cpp = "::mlir::Type">
    : Type<And<[outer, _On<getItem, item.predicate>]>, about, cpp>;
class ShapedContainerType<list<Type> items, Pred outer, string about = "", string cpp = "::mlir::Type">
    : ContainerType<AnyTypeOf<items>, outer, "$_self.getElementType()", about, cpp>;
class Complex<Type part> : ShapedContainerType<[part], _Is<"ComplexType">>;
class TupleOf<list<Type> items> : ConfinedType<AnyTuple, [_Undecided]>;
class NestedTupleOf<list<Type> items> : TupleOf<items>;

foreach kind = ["Shaped", "Tensor", "RankedTensor", "UnrankedTensor", "MemRef", "UnrankedMemRef", "BaseMemRef"] in
  def Is#kind#TypePred : _Is<kind # "Type">;
def IsVectorOfAnyRankTypePred : _Is<"VectorType">;
def IsVectorOfNonZeroRankTypePred : And<[IsVectorOfAnyRankTypePred, CPred<"$_self.getRank() > 0">]>;
def HasRankPred : CPred<"$_self.hasRank()">;
def HasStaticShapePred : CPred<"$_self.hasStaticShape()">;
def HasStridesPred : CPred<"$_self.isStrided()">;
class HasAnyRankOfPred<list<int> ranks>
    : And<[HasRankPred, Or<!foreach(rank, ranks, CPred<"$_self.getRank() == " # rank>)>]>;
class HasRankGreaterOrEqualPred<int rank> : And<[HasRankPred, CPred<"$_self.getRank() >= " # rank>]>;
class _Of<string kind, list<Type> items, list<Pred> tests = []>
    : ShapedContainerType<items, And<!listconcat([_Is<kind # "Type">], tests)>, "", "::mlir::" # kind # "Type">;
class _Counted<list<int> counts> : Or<!foreach(count, counts, CPred<"$_self.getNumElements() == " # count>)>;

class TensorOf<list<Type> items, list<Pred> tests = [], string about = ""> : _Of<"Tensor", items, tests>;
class RankedTensorOf<list<Type> items, list<Pred> tests = [], string about = ""> : _Of<"RankedTensor", items, tests>;
class UnrankedTensorOf<list<Type> items, list<Pred> tests = [], string about = ""> : _Of<"UnrankedTensor", items, tests>;
class TensorRankOf<list<Type> items, list<int> ranks> : RankedTensorOf<items, [HasAnyRankOfPred<ranks>]>;
class 0DTensorOf<list<Type> items> : TensorRankOf<items, [0]>;
class 1DTensorOf<list<Type> items> : TensorRankOf<items, [1]>;
class 2DTensorOf<list<Type> items> : TensorRankOf<items, [2]>;
class 3DTensorOf<list<Type> items> : TensorRankOf<items, [3]>;
class 4DTensorOf<list<Type> items> : TensorRankOf<items, [4]>;
class StaticShapeTensorOf<list<Type> items> : RankedTensorOf<items, [HasStaticShapePred]>;
foreach item = [I1, I8, I16, I32, I64, BF16, F16, F32, F64, Index] in {
  def item#Tensor : TensorOf<[item]>;
  def item#MemRef : _Of<"MemRef", [item]>;
}

class MemRefOf<list<Type> items> : _Of<"MemRef", items>;
class UnrankedMemRefOf<list<Type> items> : _Of<"UnrankedMemRef", items>;
class RankedOrUnrankedMemRefOf<list<Type> items, list<Pred> tests = [], string about = ""> : _Of<"BaseMemRef", items, tests>;
class MemRefRankOf<list<Type> items, list<int> ranks> : _Of<"MemRef", items, [HasAnyRankOfPred<ranks>]>;
class StaticShapeMemRefOf<list<Type> items> : _Of<"MemRef", items, [HasStaticShapePred]>;
class StridedMemRefOf<list<Type> items> : _Of<"MemRef", items, [HasStridesPred]>;
class AnyStridedMemRefOfRank<int rank> : _Of<"MemRef", [AnyType], [HasStridesPred, HasAnyRankOfPred<[rank]>]>;
class TensorOrMemRef<list<Type> items> : AnyTypeOf<[TensorOf<items>, MemRefOf<items>]>;

class VectorOfAnyRankOf<list<Type> items> : _Of<"Vector", items>;
class VectorOfNonZeroRankOf<list<Type> items> : _Of<"Vector", items, [HasRankGreaterOrEqualPred<1>]>;
class VectorOfRankAndType<list<int> ranks, list<Type> items> : _Of<"Vector", items, [HasAnyRankOfPred<ranks>]>;
class VectorOfLengthAndType<list<int> counts, list<Type> items> : _Of<"Vector", items, [_Counted<counts>]>;
class VectorOfRank<list<int> ranks> : VectorOfRankAndType<ranks, [AnyType]>;
class VectorOfLength<list<int> counts> : VectorOfLengthAndType<counts, [AnyType]>;

def AnyShaped : _Of<"Shaped", [AnyType]>;
def AnyTensor : TensorOf<[AnyType]>;
def AnyRankedTensor : RankedTensorOf<[AnyType]>;
def AnyUnrankedTensor : UnrankedTensorOf<[AnyType]>;
def AnyStaticShapeTensor : StaticShapeTensorOf<[AnyType]>;
def AnyMemRef : MemRefOf<[AnyType]>;
def AnyUnrankedMemRef : UnrankedMemRefOf<[AnyType]>;
def AnyRankedOrUnrankedMemRef : RankedOrUnrankedMemRefOf<[AnyType]>;
def AnyStaticShapeMemRef : StaticShapeMemRefOf<[AnyType]>;
def AnyStridedMemRef : StridedMemRefOf<[AnyType]>;
def AnyVectorOfAnyRank : VectorOfAnyRankOf<[AnyType]>;
def AnyVectorOfNonZeroRank : VectorOfNonZeroRankOf<[AnyType]>;

class TypeOrValueSemanticsContainer<Type item, string about = "">
    : AnyTypeOf<[item, ShapedContainerType<[item], _Is<"ValueSemantics">>]>;
def BoolLike : TypeOrValueSemanticsContainer<I1>;
def FloatLike : TypeOrValueSemanticsContainer<AnyFloat>;
def SignlessIntegerLike : TypeOrValueSemanticsContainer<AnySignlessInteger>;
def SignlessIntegerOrFloatLike : AnyTypeOf<[SignlessIntegerLike, FloatLike]>;
def SignlessIntegerOrIndexLike : TypeOrValueSemanticsContainer<AnySignlessIntegerOrIndex>;
