// Enums: held in an integer attribute, or wrapped in an attribute of their dialect.

class EnumCase<string name, int number, string word = name, int width = 32> {
  string symbol = name;
  int value = number;
  string str = word;
}
class IntEnumAttrCaseBase<Type held, string name, string word, int number> : EnumCase<name, number, word>;
class BitEnumCaseBase<string name, int number, string word = name, int width = 32> : EnumCase<name, number, word>;
class BitEnumAttrCaseBase<Type held, string name, int number, string word = name> : BitEnumCaseBase<name, number, word>;
class _Bits<string name, int number, string word> : BitEnumAttrCaseBase<AnyInteger, name, number, word>;
class _Union<string name, list<EnumCase> members, string word>
    : _Bits<name, !foldl(0, members, sum, member, !or(sum, member.value)), word>;
class I32EnumCase<string name, int number, string word = name> : IntEnumAttrCaseBase<AnyInteger, name, word, number>;
class I32EnumAttrCase<string name, int number, string word = name> : IntEnumAttrCaseBase<AnyInteger, name, word, number>;
class I64EnumCase<string name, int number, string word = name> : IntEnumAttrCaseBase<AnyInteger, name, word, number>;
class I64EnumAttrCase<string name, int number, string word = name> : IntEnumAttrCaseBase<AnyInteger, name, word, number>;
class I32BitEnumAttrCase<string name, int number, string word = name> : _Bits<name, number, word>;
class I64BitEnumAttrCase<string name, int number, string word = name> : _Bits<name, number, word>;
class I32BitEnumCaseNone<string name, string word = name> : _Bits<name, 0, word>;
class I32BitEnumAttrCaseNone<string name, string word = name> : _Bits<name, 0, word>;
class I64BitEnumCaseNone<string name, string word = name> : _Bits<name, 0, word>;
class I64BitEnumAttrCaseNone<string name, string word = name> : _Bits<name, 0, word>;
class I32BitEnumCaseBit<string name, int place, string word = name> : _Bits<name, !shl(1, place), word>;
class I32BitEnumAttrCaseBit<string name, int place, string word = name> : _Bits<name, !shl(1, place), word>;
class I64BitEnumCaseBit<string name, int place, string word = name> : _Bits<name, !shl(1, place), word>;
class I64BitEnumAttrCaseBit<string name, int place, string word = name> : _Bits<name, !shl(1, place), word>;
class BitEnumCaseGroup<string name, list<EnumCase> members, string word = name> : _Union<name, members, word>;
class I32BitEnumAttrCaseGroup<string name, list<EnumCase> members, string word = name> : _Union<name, members, word>;
class I64BitEnumAttrCaseGroup<string name, list<EnumCase> members, string word = name> : _Union<name, members, word>;

class EnumInfo<string name, string about, list<EnumCase> members, int width> {
  string className = name;
  string summary = about;
  string cppNamespace = "";
  string cppType = cppNamespace # "::" # name;
  list<EnumCase> enumerants = members;
  int bitwidth = width;
}
class BitEnumBase {
  string separator = "|";
  bit printBitEnumPrimaryGroups = 0;
  bit printBitEnumQuoted = 0;
}
class EnumAttrInfo<string name, list<EnumCase> members, Attr held>
    : EnumInfo<name, "", members, !cast<_Integer>(held.valueType).bitwidth>, Attr<held.predicate> {
  bit genSpecializedAttr = 1;
  string specializedAttrClassName = name # "Attr";
  string parameterParser = ?;
  let storageType = cppNamespace # "::" # specializedAttrClassName;
  let valueType = held.valueType;
}
class IntEnumAttr<Type held, string name, string about, list<EnumCase> members>
    : EnumAttrInfo<name, members, SignlessIntegerAttrBase<held>> {
  let predicate = And<[_Number<held, "IntegerAttr">.predicate,
                       Or<!foreach(member, members, CPred<"$_self.getInt() == " # member.value>)>]>;
}
class BitEnumAttr<Type held, string name, string about, list<EnumCase> members>
    : EnumAttrInfo<name, members, SignlessIntegerAttrBase<held>>, BitEnumBase { let printBitEnumQuoted = 1; }
class I32Enum<string name, string about, list<EnumCase> members> : EnumInfo<name, about, members, 32>;
class I32BitEnum<string name, string about, list<EnumCase> members> : I32Enum<name, about, members>, BitEnumBase;
class I32EnumAttr<string name, string about, list<EnumCase> members> : IntEnumAttr<I32, name, about, members>;
class I32BitEnumAttr<string name, string about, list<EnumCase> members> : BitEnumAttr<I32, name, about, members>;
class I64Enum<string name, string about, list<EnumCase> members> : EnumInfo<name, about, members, 64>;
class I64BitEnum<string name, string about, list<EnumCase> members> : I64Enum<name, about, members>, BitEnumBase;
class I64EnumAttr<string name, string about, list<EnumCase> members> : IntEnumAttr<I64, name, about, members>;
class I64BitEnumAttr<string name, string about, list<EnumCase> members> : BitEnumAttr<I64, name, about, members>;

class EnumParameter<EnumInfo info> : AttrOrTypeParameter<info.cppType>;
class EnumAttr<Dialect owner, EnumInfo info, string word = "", list<Trait> given = []>
    : AttrDef<owner, info.className, given> {
  EnumInfo enum = info;
  let summary = info.summary;
  let mnemonic = word;
  let parameters = (ins EnumParameter<info>:$value);
  let assemblyFormat = "$value";
}

def IteratorType : I32EnumAttr<"IteratorType", "", [I32EnumAttrCase<"parallel", 0>, I32EnumAttrCase<"reduction", 1>]> {
  let genSpecializedAttr = 0;
  let cppNamespace = "::mlir::utils";
}
