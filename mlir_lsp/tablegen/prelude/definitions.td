// A dialect's own types and attributes.

class AttrOrTypeDef<list<Trait> given> : _Documented, _Syntax {
  string mnemonic = ?;
  dag parameters = (ins);
  list<Trait> traits = given;
}
class TypeDef<Dialect owner, string name, list<Trait> given = [], string base = "">
    : AttrOrTypeDef<given>, DialectType<owner, TruePred> {
  string cppClassName = name # "Type";
  let cppType = owner.cppNamespace # "::" # cppClassName;
  let predicate = CPred<"isa<" # cppType # ">($_self)">;
  let builderCall = !if(!empty(parameters), "$_builder.getType<" # cppType # ">()", "");
}
class AttrDef<Dialect owner, string name, list<Trait> given = [], string base = "">
    : AttrOrTypeDef<given>, DialectAttr<owner, TruePred> {
  string cppClassName = name # "Attr";
  string cppType = owner.cppNamespace # "::" # cppClassName;
  let storageType = cppType;
  let predicate = CPred<"isa<" # cppType # ">($_self)">;
}

class AttrOrTypeParameter<string cpp, string about = "", string accessor = ""> {
  string cppType = cpp;
  string summary = about;
  string defaultValue = "";
  string parser = ?;
}
class AttrParameter<string cpp, string about, string accessor = ""> : AttrOrTypeParameter<cpp, about>;
class TypeParameter<string cpp, string about, string accessor = ""> : AttrOrTypeParameter<cpp, about>;
class DefaultValuedParameter<string cpp, string value, string about = ""> : AttrOrTypeParameter<cpp, about> {
  let defaultValue = value;
}
class OptionalParameter<string cpp, string about = ""> : DefaultValuedParameter<cpp, cpp # "()", about>;
class StringRefParameter<string about = "", string value = ""> : DefaultValuedParameter<"::llvm::StringRef", value>;
class APIntParameter<string about> : AttrOrTypeParameter<"::llvm::APInt">;
class APFloatParameter<string about> : AttrOrTypeParameter<"::llvm::APFloat">;
class ArrayRefParameter<string item, string about = ""> : AttrOrTypeParameter<"::llvm::ArrayRef<" # item # ">">;
class OptionalArrayRefParameter<string item, string about = ""> : OptionalParameter<"::llvm::ArrayRef<" # item # ">">;
class AttributeSelfTypeParameter<string about, string cpp = "::mlir::Type", string value = "">
    : DefaultValuedParameter<cpp, !cond(!ne(value, ""): value, !eq(cpp, "::mlir::Type"): "Type()", true: "")>;

class ArrayOfAttr<Dialect owner, string name, string word, string item, list<Trait> given = []>
    : AttrDef<owner, name, given> {
  let mnemonic = word;
  let parameters = (ins OptionalArrayRefParameter<item>:$value);
  let assemblyFormat = "`[` (`]`) : ($value^ `]`)?";
}
