(* case: open and closed variants *)
let f = function `A -> 0 | `B n -> n
let g = function `A -> 1 | `C -> 2
let both x = (f x, g x)
let _ = both `A
let _ = both `C (* ERROR "type has no room for" *)
(* case: rows with no tag in common *)
let f = function `A -> 0
let g = function `B -> 0
let both x = (f x, g x) (* ERROR "No tag is allowed by both" *)
(* case: conjunctive arguments only fail when the tag is used *)
let f = function `A (_ : int) -> 0 | `B -> 0
let g = function `A (_ : string) -> 0 | `B -> 0
let both x = (f x, g x)
let _ = both `B
let _ = both (`A 1) (* ERROR "string" *)
(* case: a tag has an argument or has none *)
let _ = [ `A; `A 1 ] (* ERROR "They disagree on the argument of" *)
(* case: tags with one hash *)
let _ = [ `azdwbie; `c7diagq ] (* ERROR "would be the same number at run time, so one" *)
(* case: recursion needs an object or a variant *)
let rec depth = function `Leaf -> 0 | `Node t -> depth t
let again o = o#next o
let bad x = x x (* ERROR "would have to equal" *)
(* case: recursive abbreviations are compared by unfolding *)
type 'a one = [ `Nil | `Cons of 'a * 'a one ]
type 'a two = [ `Nil | `Cons of 'a * [ `Nil | `Cons of 'a * 'a two ] ]
let same (x : int one) : int two = x
let different (x : int one) : string two = x (* ERROR "string" *)
(* case: an abbreviation may ignore its argument *)
type 'a ignored = int
let f (x : string ignored) : bool ignored = x
let g (x : 'a ignored) : 'a = x
type 'a pair = 'a * 'a
let h (x : string pair) : bool pair = x (* ERROR "bool" *)
(* case: a weak row cannot be given a polymorphic type *)
type 'a box = { mutable contents : 'a }
let last = { contents = None }
module M : sig val keep : [< `A | `B ] -> unit end = struct (* ERROR "This module does not match its signature" *)
  let keep x = match x with `A | `B -> last.contents <- Some x
end
(* case: coercions follow variance *)
type small = [ `A ] and large = [ `A | `B ]
let list (x : small list) = (x :> large list)
let func (x : large -> small) = (x :> small -> large)
let array (x : small array) = (x : small array :> large array) (* ERROR "This coercion needs" *)
(* case: objects have width and depth subtyping *)
let f (o : < a : [ `A ]; b : int >) = (o :> < a : [ `A | `B ] >)
let g (o : < a : int >) = (o : < a : int > :> < a : int; b : int >) (* ERROR "type lacks the method" *)
(* case: a private abbreviation coerces one way *)
type id = private int
let out (x : id list) = (x :> int list)
let back (x : int) = (x : int :> id) (* ERROR "This coercion needs" *)
(* case: a private variant row stays open *)
module F (X : sig type t = private [> `A ] end) = struct
  let a : X.t = `A
  let is_a (x : X.t) = match x with `A -> true | _ -> false
  let b : X.t = `B (* ERROR "private" *)
end
(* case: a private object row may have more methods *)
module F (X : sig type t = private < m : int; .. > end) = struct
  let m (x : X.t) = x#m
  let forget (x : X.t) = (x :> < m : int >)
end
module M = F (struct type t = < m : int; n : int > end)
module G (X : sig type t = private < m : int; .. > end) = struct
  let closed (x : X.t) : < m : int > = x (* ERROR "type may have further methods, which are not" *)
end
(* case: polymorphic methods are equal up to renaming *)
let f (o : < m : 'a 'b. 'a -> 'b -> 'a >) : < m : 'y 'x. 'x -> 'y -> 'x > = o
let g (o : < m : 'a 'b. 'a -> 'b -> 'a >) : < m : 'a 'b. 'a -> 'b -> 'b > = o (* ERROR "method m" *)
(* case: a universal variable does not escape *)
let f (o : < m : 'a. 'a -> 'a >) : < m : 'a. 'a -> 'b > = o (* ERROR "would be used outside the type that quantifies" *)
(* case: a method must be as general as its annotation *)
let o = object method m : 'a. 'a -> 'a = fun _ -> 1 end (* ERROR "less general" *)
(* case: a method is not polymorphic unless that is known *)
let known (o : < id : 'a. 'a -> 'a >) = (o#id 1, o#id "s")
let unknown o = (o#id 1, o#id "s") (* ERROR "string" *)
(* case: a quantified row is rigid *)
type t = { f : 'r. ([> `A ] as 'r) -> int }
let good = { f = (function `A -> 1 | _ -> 0) }
let _ = (good.f `B, good.f `C)
let bad = { f = (function `A -> 1 | `B -> 0 | _ -> 2) } (* ERROR "`B" *)
(* case: a polymorphic method may be instantiated by a coercion *)
let f (o : < m : 'a. 'a -> 'a >) = (o : < m : 'a. 'a -> 'a > :> < m : int -> int >)
(* case: only covariant variables escape the value restriction *)
let id x = x
let nothing = id []
let (_ : int list), (_ : string list) = (nothing, nothing)
let func = id id
let _ = (func 1, func "s") (* ERROR "string" *)
(* case: an ill-founded constraint is refused *)
type 'a t = 'a constraint 'a = 'b t (* ERROR "" *)
(* case: deeply nested abbreviations are not unfolded *)
type 'a t0 = 'a * 'a
type 'a t1 = 'a t0 t0 t0 t0 t0 t0 t0 t0
type 'a t2 = 'a t1 t1
let f (x : int t2) : int t2 = x
(* case: names are found through many opens *)
module A = struct let a = 1 end module E = struct end
open A open E open E open E open E open E open E open E open E open E open E open E open E open E open E open E open E open E
let (_ : int) = a
let a = "local"
open E open E open E open E open E open E open E open E open E open E open E open E open E open E open E open E open E
let (_ : string) = a
open A
let (_ : int) = a
(* case: an alias cannot export a universal variable *)
type t = < m : 'a. 'a list as 'b > * 'b (* ERROR "out of its scope" *)
(* case: an abstract type's argument is not learnt from a match *)
type (_, _) eq = Refl : ('a, 'a) eq
module F (X : sig type 'a t end) = struct
  type (_, _) image = Image : ('a X.t, 'a) image
  let confuse (type t a b) (Image : (t, a) image) (Image : (t, b) image) : (a, b) eq = Refl (* ERROR "They differ where one has" *)
end
(* case: a match may instantiate the variables of what it matches *)
module M : sig type 'a t end = struct type 'a t = int end
type _ w = W : int M.t w
let f (x : 'a M.t w) (y : 'a) : int = match x with W -> y
(* case: string and bytes are not known to differ *)
type (_, _) eq = Refl : ('a, 'a) eq
let f (x : (string, bytes) eq) = match x with _ -> . (* ERROR "This case claims that no value reaches it, but" *)

let f (x : (string, bytes) eq) = match x with _ -> . (* ERROR "but one can" *)
(* case: conjuncts match a signature however they were gathered *)
module M : sig val f : ([< `A of int & string ] as 'a) -> 'a end = struct
  let f (x : [< `A of string ]) = (x : [< `A of int ])
end
(* case: an alias of a local type does not use its equation *)
type _ t = Int : int t
let f (type a) (w : a t) (x : a) y = match w with Int -> (x :> (a as 'b)) | _ -> y
(* case: a row that gains many tags *)
let all = [ `T0; `T1; `T2; `T3; `T4; `T5; `T6; `T7; `T8; `T9; `T10; `T11; `T12; `T13; `T14; `T15; `T16; `T17; `T18; `T19; `T20; `T21; `T22; `T23; `T24; `T25; `T26; `T27; `T28; `T29; `T30; `T31; `T32; `T33; `T34; `T35; `T36; `T37; `T38; `T39; `T3; `Last 1 ]
let number = function | `T0 -> 0 | `T1 -> 1 | `T2 -> 2 | `T3 -> 3 | `T4 -> 4 | `T5 -> 5 | `T6 -> 6 | `T7 -> 7 | `T8 -> 8 | `T9 -> 9 | `T10 -> 10 | `T11 -> 11 | `T12 -> 12 | `T13 -> 13 | `T14 -> 14 | `T15 -> 15 | `T16 -> 16 | `T17 -> 17 | `T18 -> 18 | `T19 -> 19 | `T20 -> 20 | `T21 -> 21 | `T22 -> 22 | `T23 -> 23 | `T24 -> 24 | `T25 -> 25 | `T26 -> 26 | `T27 -> 27 | `T28 -> 28 | `T29 -> 29 | `T30 -> 30 | `T31 -> 31 | `T32 -> 32 | `T33 -> 33 | `T34 -> 34 | `T35 -> 35 | `T36 -> 36 | `T37 -> 37 | `T38 -> 38 | `T39 -> 39 | `Last n -> n
let _ = match all with first :: _ -> number first | [] -> 0
let _ = number `Other (* ERROR "`Other" *)
let _ = [ `T0; `T1; `T2; `T3; `T4; `T5; `T6; `T7; `T8; `T9; `T10; `T11; `T12; `T13; `T14; `T15; `T16; `T17; `T18; `T19; `T20; `T21; `T22; `T23; `T24; `T25; `T26; `T27; `T28; `T29; `T30; `T31; `T32; `T33; `T34; `T35; `T36; `T37; `T38; `T39; `Last 1; `Last "" ] (* ERROR "string" *)
let _ = [ `T0; `T1; `T2; `T3; `T4; `T5; `T6; `T7; `T8; `T9; `T10; `T11; `T12; `T13; `T14; `T15; `T16; `T17; `T18; `T19; `T20; `T21; `T22; `T23; `T24; `T25; `T26; `T27; `T28; `T29; `T30; `T31; `T32; `T33; `T34; `T35; `T36; `T37; `T38; `T39; `azdwbie; `c7diagq ] (* ERROR "azdwbie" *)
(* case: tags of a declared type, through abbreviations *)
type ('a, 'b) t = [ `A of 'a | `B of 'b list | `C ]
type 'a u = (int, 'a) t
type 'a b = [ `B of 'a list ]
let f : string u -> string list = function `A (_ : int) | `C -> [] | #b as b -> let (`B l) = b in l
let (_ : string u) = `B [ 1 ] (* ERROR "string" *)
let (_ : string u) = `A (* ERROR "`A" *)
let g : string u -> int = function `C _ -> 0 | _ -> 1 (* ERROR "`C" *)
