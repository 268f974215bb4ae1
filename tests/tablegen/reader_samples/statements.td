// Every kind of statement. The records are compared with llvm-tblgen's.
/* Comments /* nest */ def Hidden; */
#define ON
#ifdef ON
def Shown {
#ifndef ON
  this is not TableGen
#else
  int inner = 1;
#endif // ON
}
#else
def Hidden;
#endif

deftype Numbers = list<int>;
class Node;
class Base<int x, int y = !add(x, 1), string label = NAME> {
  int first = x;
  int second = y;
  int late = !mul(first, 10);
  defvar doubled = !mul(first, 2);
  Numbers both = [doubled, y];
  string name = label;
  field int extra = 0;
  assert !ge(x, 0), "x is negative";
}
class Node { Node next = ?; }
class Marked { bit marked = true; bits<4> flags = 0; }
class Shadow<int size> { int before = size; int size = 5; int after = size; }

def Plain : Base<1>;
def Named : Base<1, label = "given">, Marked { let first = 7; }
def Shadowed : Shadow<1>;
def Loop : Node { let next = Loop; }
let first = 2, flags<1...0> = 0b10 in {
  def Outer : Base<1>, Marked;
  def Inner : Base<1>, Marked { let first = 3; }
}
let second = 8 in class Preset : Base<0>;
def FromPreset : Preset;

class Factorial<int n> { int value = !if(!eq(n, 0), 1, !mul(n, Factorial<!sub(n, 1)>.value)); }
def Five { int value = Factorial<5>.value; }

multiclass Pair<int n, int m = !add(n, 1)> {
  def _low : Base<n>;
  let second = 50 in
  def High # NAME : Base<m> { let extra = 1; string owner = NAME; }
  defvar stem = NAME # "_stem";
  def stem # n;
  if !gt(n, 1) then def _big; else { def _small; }
}
multiclass Quad<int n> : Pair<n> {
  defm _more : Pair<!add(n, 1)>, Marked;
  foreach i = [1, 2] in def _ # i { Base low = !cast<Base>(NAME # "_low"); }
}
multiclass Single { def "" : Base<4> { let extra = 1; } }
defm P : Pair<1>;
defm Q : Quad<1>;
let extra = 9 in defm S : Single, Marked;

defvar suffix = "global";
def Pasted # suffix;
def Trailing# : Marked;
defset list<Base> Everything = {
  foreach i = 0...1 in def A # i : Base<i>;
  defset list<Base> Few = {
    foreach i = {2-3, 7} in foreach j = ["x", "y"] in {
      defvar total = !add(i, 1);
      def B # i # j : Base<total>;
    }
  }
  defm T : Single;
}
def Sets { list<Base> all = Everything; list<Base> few = Few; }
assert !eq(!size(Few), 6), "a def is missing";
dump "done";
