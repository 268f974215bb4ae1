// Constraints on attributes and properties.

class Attr<Pred test, string about = ""> : AttrConstraint<test, about> {
  string storageType = "::mlir::Attribute";
  string returnType = "";
  string convertFromStorage = "";
  string constBuilderCall = "";
  string defaultValue = "";
  string cppNamespace = "";
  string description = "";
  bit isOptional = 0;
  Type valueType = ?;
  Attr baseAttr = ?;
}
class DialectAttr<Dialect owner, Pred test, string about = ""> : Attr<test, about> {
  Dialect dialect = owner;
  let cppNamespace = owner.cppNamespace;
}
class _Wraps<Attr inner, list<Pred> tests = []> : Attr<And<[inner.predicate] # tests>> {
  let baseAttr = inner;
  let storageType = inner.storageType;
  let valueType = inner.valueType;
  let isOptional = inner.isOptional;
  let defaultValue = inner.defaultValue;
}
class OptionalAttr<Attr inner> : _Wraps<inner> { let isOptional = 1; }
class DefaultValuedAttr<Attr inner, string value> : _Wraps<inner> { let defaultValue = value; }
class DefaultValuedOptionalAttr<Attr inner, string value> : DefaultValuedAttr<inner, value> { let isOptional = 1; }
class DefaultValuedStrAttr<Attr inner, string value> : DefaultValuedAttr<inner, "\"" # value # "\"">;
class DefaultValuedOptionalStrAttr<Attr inner, string value> : DefaultValuedOptionalAttr<inner, "\"" # value # "\"">;
class ConfinedAttr<Attr inner, list<AttrConstraint> limits> : _Wraps<inner, !foreach(limit, limits, limit.predicate)>;
class AnyAttrOf<list<Attr> choices, string about = "", string cpp = "", string convert = "">
    : Attr<Or<!foreach(choice, choices, choice.predicate)>, about>;
class DerivedAttr<code result, code body, code convert = ""> : Attr<TruePred> { let isOptional = 1; }
class DerivedTypeAttr<code body> : DerivedAttr<"", body>;

class _Stored<string cpp, Pred test = _Is<cpp>> : Attr<test> { let storageType = "::mlir::" # cpp; }
class TypedAttrBase<Type held, string cpp, Pred test, string about> : _Stored<cpp, test> { let valueType = held; }
class _Number<Type held, string cpp>
    : TypedAttrBase<held, cpp, And<[_Is<cpp>, _On<"$_self.getType()", held.predicate>]>, "">;
class AnyIntegerAttrBase<Type held, string about = ""> : _Number<held, "IntegerAttr">;
class SignlessIntegerAttrBase<Type held, string about = ""> : _Number<held, "IntegerAttr">;
class SignedIntegerAttrBase<Type held, string about = ""> : _Number<held, "IntegerAttr">;
class UnsignedIntegerAttrBase<Type held, string about = ""> : _Number<held, "IntegerAttr">;
class TypedSignlessIntegerAttrBase<Type held, string cpp, string about> : SignlessIntegerAttrBase<held>;
class TypedSignedIntegerAttrBase<Type held, string cpp, string about> : SignedIntegerAttrBase<held>;
class TypedUnsignedIntegerAttrBase<Type held, string cpp, string about> : UnsignedIntegerAttrBase<held>;
class FloatAttrBase<Type held, string about = ""> : _Number<held, "FloatAttr">;
foreach width = [1, 8, 16, 32, 64] in {
  def AnyI#width#Attr : AnyIntegerAttrBase<AnyI<width>>;
  def I#width#Attr : SignlessIntegerAttrBase<I<width>>;
  def SI#width#Attr : SignedIntegerAttrBase<SI<width>>;
  def UI#width#Attr : UnsignedIntegerAttrBase<UI<width>>;
}
foreach held = [BF16, F16, F32, F64] in def held#Attr : FloatAttrBase<held>;
def IndexAttr : _Number<Index, "IntegerAttr">;
def APIntAttr : _Stored<"IntegerAttr">;
def BoolAttr : _Stored<"BoolAttr"> { let valueType = I1; }
def UnitAttr : _Stored<"UnitAttr"> { let isOptional = 1; }
def AnyAttr : Attr<TruePred>;
foreach kind = ["Array", "Dictionary", "SymbolRef", "Elements", "AffineMap", "IntegerSet", "Location"] in
  def kind#Attr : _Stored<kind # "Attr">;
foreach kind = ["AffineMap", "Array", "Dictionary", "Float", "Integer", "String", "SymbolRef"] in
  def Builtin_#kind#Attr : _Stored<kind # "Attr">;

class StringBasedAttr<Pred test, string about = ""> : _Stored<"StringAttr", test> { let valueType = NoneType; }
def StrAttr : StringBasedAttr<_Is<"StringAttr">>;
def SymbolNameAttr : StringBasedAttr<_Is<"StringAttr">>;
def FlatSymbolRefAttr : _Stored<"FlatSymbolRefAttr"> { let valueType = NoneType; }

class TypeAttrBase<string cpp, string about = "", Pred test = TruePred> : _Stored<"TypeAttr",
    And<[_Is<"TypeAttr">, CPred<"isa<" # cpp # ">($_self.getValue())">, _On<"$_self.getValue()", test>]>> {
  let valueType = NoneType;
}
class TypeAttrOf<Type held> : TypeAttrBase<"::mlir::Type", "", held.predicate>;
def TypeAttr : TypeAttrBase<"::mlir::Type">;

class DictionaryAttrBase<Pred test, string about = ""> : _Stored<"DictionaryAttr", test>;
class ElementsAttrBase<Pred test, string about = ""> : _Stored<"ElementsAttr", test>;
class IntElementsAttrBase<Pred test, string about = "">
    : _Stored<"DenseIntElementsAttr", And<[_Is<"DenseIntElementsAttr">, test]>>;
class _ElementsAre<Type item> : _On<"$_self.getType().getElementType()", item.predicate>;
class SignlessIntElementsAttr<int width> : IntElementsAttrBase<_ElementsAre<I<width>>>;
class FloatElementsAttr<int width> : ElementsAttrBase<And<[_Is<"DenseFPElementsAttr">, _ElementsAre<F<width>>]>>;
def AnyIntElementsAttr : IntElementsAttrBase<TruePred>;
def IndexElementsAttr : IntElementsAttrBase<_ElementsAre<Index>>;
foreach width = [32, 64] in {
  def AnyI#width#ElementsAttr : IntElementsAttrBase<_ElementsAre<AnyI<width>>>;
  def I#width#ElementsAttr : SignlessIntElementsAttr<width>;
  def F#width#ElementsAttr : FloatElementsAttr<width>;
}

class DenseArrayAttrBase<string cpp, string item = "", string about = ""> : _Stored<cpp>;
foreach item = ["Bool", "I8", "I16", "I32", "I64", "F32", "F64"] in
  def Dense#item#ArrayAttr : DenseArrayAttrBase<"Dense" # item # "ArrayAttr">;

class ArrayAttrBase<Pred test, string about = ""> : _Stored<"ArrayAttr", test> { let valueType = NoneType; }
class TypedArrayAttrBase<Attr item, string about = ""> : ArrayAttrBase<And<[_Is<"ArrayAttr">,
    Concat<"::llvm::all_of($_self, [](::mlir::Attribute item) { return ", _On<"item", item.predicate>, "; })">]>>;
foreach item = ["AffineMap", "Bool", "I32", "I64", "F32", "F64", "Str", "Type", "SymbolRef", "FlatSymbolRef",
                "Location"] in
  def item#ArrayAttr : TypedArrayAttrBase<!cast<Attr>(item # "Attr")>;
def DictArrayAttr : TypedArrayAttrBase<DictionaryAttr>;
def IndexListArrayAttr : TypedArrayAttrBase<I64ArrayAttr>;
def IteratorTypeArrayAttr : TypedArrayAttrBase<AnyAttr>;

class _Limit<string test> : AttrConstraint<CPred<"$_self." # test>>;
class IntMinValue<int least> : _Limit<"getInt() >= " # least>;
class IntMaxValue<int most> : _Limit<"getInt() <= " # most>;
def IntNonNegative : _Limit<"getValue().isNonNegative()">;
def IntPositive : _Limit<"getValue().isStrictlyPositive()">;
class ArrayCount<int count> : _Limit<"size() == " # count>;
class ArrayMinCount<int count> : _Limit<"size() >= " # count>;
class ArrayMaxCount<int count> : _Limit<"size() <= " # count>;
class DenseArrayCount<int count> : ArrayCount<count>;

class Property<string cpp = "", string about = "", string view = cpp> : PropConstraint<TruePred, about> {
  string storageType = cpp;
  string interfaceType = view;
  string defaultValue = "";
  Property baseProperty = ?;
}
class IntProp<string cpp, string about = ""> : Property<cpp, about>;
class _cls_BoolProp : Property<"bool">;
class _cls_StringProp : Property<"std::string">;
class _cls_UnitProp : Property<"bool">;
def I32Prop : IntProp<"int32_t">;
def I64Prop : IntProp<"int64_t">;
def BoolProp : _cls_BoolProp;
def StringProp : _cls_StringProp;
def UnitProp : _cls_UnitProp;
class ArrayProp<Property item, string about = ""> : Property<"::llvm::SmallVector<" # item.storageType # ">">;
class DefaultValuedProp<Property inner, string value = "", string stored = ""> : Property<inner.storageType> {
  let baseProperty = inner;
  let defaultValue = value;
}
