// Predicates, constraints, dialects and ops.

def ins; def outs; def region; def successor;

class Pred;
class CPred<code text> : Pred { code predExpr = "(" # text # ")"; }
class PredCombinerKind;
foreach kind = ["And", "Or", "Not", "SubstLeaves", "Concat"] in def PredCombiner#kind : PredCombinerKind;
class CombinedPred<PredCombinerKind how, list<Pred> parts> : Pred {
  PredCombinerKind kind = how;
  list<Pred> children = parts;
}
class And<list<Pred> parts> : CombinedPred<PredCombinerAnd, parts>;
class Or<list<Pred> parts> : CombinedPred<PredCombinerOr, parts>;
class Neg<Pred part> : CombinedPred<PredCombinerNot, [part]>;
class SubstLeaves<string old, string new, Pred part> : CombinedPred<PredCombinerSubstLeaves, [part]> {
  string pattern = old;
  string replacement = new;
}
class Concat<string before, Pred part, string after> : CombinedPred<PredCombinerConcat, [part]> {
  string prefix = before;
  string suffix = after;
}
def TruePred : CPred<"true">;
def FalsePred : CPred<"false">;

// Our own shorthands.
def _Undecided : CPred<"undecided($_self)">;
class _Is<string cpp> : CPred<"isa<::mlir::" # cpp # ">($_self)">;
class _On<string subject, Pred test> : SubstLeaves<"$_self", subject, test>;

class Constraint<Pred test, string about = ""> { Pred predicate = test; string summary = about; }
class TypeConstraint<Pred test, string about = "", string cpp = "::mlir::Type", string function = "">
    : Constraint<test, about> { string cppType = cpp; }
class AttrConstraint<Pred test, string about = "", string function = ""> : Constraint<test, about>;
class PropConstraint<Pred test, string about = "", string cpp = ""> : Constraint<test, about>;

class Region<Pred test, string about = ""> : Constraint<test, about>;
def AnyRegion : Region<TruePred>;
class SizedRegion<int count> : Region<CPred<"::llvm::hasNItems($_self, " # count # ")">>;
class MinSizedRegion<int count> : Region<CPred<"::llvm::hasNItemsOrMore($_self, " # count # ")">>;
class MaxSizedRegion<int count> : Region<CPred<"::llvm::hasNItemsOrLess($_self, " # count # ")">>;
class VariadicRegion<Region each> : Region<each.predicate>;
class Successor<Pred test, string about = ""> : Constraint<test, about>;
def AnySuccessor : Successor<TruePred>;
class VariadicSuccessor<Successor each> : Successor<each.predicate>;

class OpVariableDecorator;
class OpVariable<Constraint held, string about = "", list<OpVariableDecorator> marks = []> {
  Constraint constraint = held;
  list<OpVariableDecorator> decorators = marks;
}
class Arg<Constraint held, string about = "", list<OpVariableDecorator> marks = []> : OpVariable<held, about, marks>;
class Res<Constraint held, string about = "", list<OpVariableDecorator> marks = []> : OpVariable<held, about, marks>;

class _Documented {
  string summary = "";
  string description = "";
  code extraClassDeclaration = "";
  code extraClassDefinition = "";
}
class _Syntax { string assemblyFormat = ?; bit hasCustomAssemblyFormat = 0; }

class Dialect : _Documented {
  string name = ?;
  string cppNamespace = name;
  bit isExtensible = 0;
  bit useDefaultTypePrinterParser = 0;
  bit useDefaultAttributePrinterParser = 0;
}
def Transform_Dialect : Dialect { let name = "transform"; let cppNamespace = "::mlir::transform"; }

class Trait;
class Op<Dialect owner, string mnemonic, list<Trait> given = []> : _Documented, _Syntax {
  Dialect opDialect = owner;
  string opName = mnemonic;
  string cppNamespace = owner.cppNamespace;
  list<Trait> traits = given;
  dag arguments = (ins);
  dag results = (outs);
  dag regions = (region);
  dag successors = (successor);
  bit hasVerifier = 0;
  bit hasRegionVerifier = 0;
}
class Arguments<dag given> { dag arguments = given; }
class Results<dag given> { dag results = given; }
