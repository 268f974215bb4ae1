// Every bang operator and every form of value. The values are compared with llvm-tblgen's.
class Fruit<int w = 1> { int weight = w; }
def apple : Fruit<3>;
def pear : Fruit;
def op;
def other;

def Numbers {
  list<int> arithmetic = [!add(1, 2, 3), !sub(1, 5), !mul(2, 3, -4), !div(-7, 2), !logtwo(9), +4, 0x1F];
  list<int> logic = [!and(6, 3), !or(4, 1, 2), !xor(5, 1), !not(7), !and(0, 1), !or(-1, 2), true, false];
  list<int> shifts = [!shl(1, 63), !sra(-8, 1), !srl(-8, 1), !add(0x7fffffffffffffff, 1), 0xffffffffffffffff];
  list<bit> order = [!eq(0b10, 2), !ne("a", "b"), !lt("a", "b"), !le(2, 2), !gt(1, 2), !ge(3, 2), !eq(apple, pear)];
  string choice = !cond(!lt(1, 0): "negative", true: "positive") # !if(0, "yes", "no");
  int 2nd = 2;
}

def Bitsy {
  bits<4> literal = {1, 0, 0b11};
  bits<4> negative = -2;
  bits<3> unset;
  bits<2> partial = {?, 1};
  bits<3> slice = literal{3-1};
  bits<3> reversed = literal{0...2};
  bit one = literal{0};
  int number = literal;
  bits<2> ofInteger = 6{2, 0};
  bits<8> patched = 0;
  let patched{7-4} = literal;
  let patched{0} = 1;
}

def Strings {
  string joined = "a" "b" # 1 # apple # !strconcat("c", "d", "e") # undefinedName;
  string escapes = "\t\n\\\"\' // /* ";
  code block = [{ "x" // kept
#endif
  }];
  list<string> parts = [!substr("hello", 1, 3), !substr("hello", 2), !toupper("aé"), !tolower("AB")];
  list<string> more = [!subst("l", "L", "hello"), !interleave([1, 2], ", "), !cast<string>(12), !cast<string>(pear)];
  list<int> found = [!find("hello", "l"), !find("hello", "l", 3), !find("hello", "z"), !size("abc"), !empty("")];
  list<bit> matches = [!match("ab12", "^[a-z]+[[:digit:]]+$"), !match("ab", "c")];
  list<string> shown = [!repr([1, 2]), !repr((op 1:$a, "s")), !repr(apple), !repr(0b10)];
}

defvar tens = [10, 20, 30, 40];
def Lists {
  int element = tens[1];
  list<list<int>> slices = [tens[1,], tens[0...2], tens[3-1], tens[0, 2], tens[!range(2)], tens[!sub(2, 1)...2]];
  list<list<int>> ranges = [!range(3), !range(1, 4), !range(9, 0, -4), !range(tens), !range(4, 0)];
  list<int> pasted = [1] # tens # [2,];
  list<int> made = !listconcat(!listsplat(7, 2), !tail(tens), [!head(tens)], []<int>);
  list<int> flat = !listflatten([[1], [2, 3]]);
  list<int> removed = !listremove(tens, [20, 50]);
  list<int> mapped = !foreach(x, !filter(y, tens, !gt(y, 15)), !foldl(x, [1, 2], sum, z, !add(sum, z, x)));
}

def Dags {
  dag plain = (op:$top 1:$a, "s", $c, (other apple));
  dag joined = !con((op 1:$a), (op 2:$b), (? 3));
  dag built = !dag(op, [1, 2], ["x", ?]);
  dag nameless = !dag(op, [1, 2], ?);
  dag mapped = !foreach(x, (op apple:$a, (op pear)), !subst(op, other, x));
  list<dag> changed = [!setdagop(joined, other), !setdagarg(joined, "b", 5), !setdagname(joined, 0, "z")];
  dag renamed = !setdagopname(joined, "head");
  list<int> arguments = [!getdagarg<int>(plain, "a"), !getdagarg<int>(plain, 1), !size(plain), !empty((op))];
  list<string> names = [!getdagname(plain, 0), !getdagname(plain, 1), !getdagopname(plain)];
  Fruit head = !getdagop<Fruit>((apple 1));
}

def Lookups {
  Fruit byName = !cast<Fruit>("app" # "le");
  list<bit> kinds = [!isa<Fruit>(apple), !isa<Fruit>(op), !isa<string>("s"), !initialized(?), !initialized(1)];
  list<bit> present = [!exists<Fruit>("pear"), !exists<Fruit>("op"), !exists<Fruit>("plum")];
  list<Fruit> all = !instances<Fruit>();
  list<Fruit> some = !instances<Fruit>("^p");
}
def Anonymous {
  int weight = Fruit<w = 9>.weight;
  bit shared = !eq(Fruit<2>, Fruit<2>);
}
def plum : Fruit;
