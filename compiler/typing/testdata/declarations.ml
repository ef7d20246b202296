(* case: cyclic abbreviation *)
type t = t list (* ERROR "cyclic" *)
(* case: cycle through another abbreviation *)
type 'a id = 'a
type t = u id and u = int -> t (* ERROR "cyclic" *)
(* case: cycles through objects, variants and data types *)
type t = < next : t > and u = [ `Cons of u ] and v = V of v w and 'a w = 'a list
type 'a pair = 'a * 'a and quad = int pair pair
(* case: irregular abbreviation *)
type 'a t = [ `Nest of 'a list t ] (* ERROR "not regular" *)
(* case: irregular data type *)
type 'a t = Leaf of 'a | Nest of ('a * 'a) t
(* case: unbound variable *)
type t = < m : int; .. > (* ERROR "is not a parameter of the type being defined" *)
(* case: constraints hold within the group *)
type 'a t = A of 'a constraint 'a = 'b list
and u = B of int t (* ERROR "but a constraint allows only the form" *)
(* case: nonrec sees the earlier type *)
type t = int
module M = struct type nonrec t = t list let x : t = [ 1 ] end
(* case: duplicate constructor *)
type t = A | B | A (* ERROR "This type has a constructor" *)
(* case: re-export *)
type 'a t = A | B of 'a
type 'a u = 'a t = A | B of 'a
type 'a v = 'a t = B of 'a | A (* ERROR "different order" *)
(* case: re-export may not reveal a private type *)
type t = private { x : int }
type u = t = { x : int } (* ERROR "The type is private, and must be declared so" *)
(* case: GADT result *)
type _ t = A : int t | B : bool list (* ERROR "should be an instance" *)
(* case: variance is checked *)
type +'a ok = 'a list and -'a sink = 'a -> unit
type +'a t = { mutable x : 'a } (* ERROR "but the definition makes it" *)
(* case: variance is inferred through recursion *)
type 'a t = A of 'a u and 'a u = B of ('a v -> unit) and 'a v = C of 'a
type -'a ok = 'a t
type +'a bad = 'a t (* ERROR "but the definition makes it" *)
(* case: injectivity *)
module M : sig type !'a t type 'a u end = struct type 'a t = 'a list type 'a u = int end
type _ ok = Ok : 'a -> 'a M.t ok
type _ bad = Bad : 'a -> 'a M.u bad (* ERROR "is not determined by" *)
(* case: variance of an index *)
type +_ t = Int : int t (* ERROR "This constructor's result type constrains a" *)
(* case: immediacy *)
type a = A | B [@@immediate]
type b = { only : a } [@@unboxed] [@@immediate]
type c = string [@@immediate] (* ERROR "promises that no value of this type is a" *)
(* case: unboxed needs one immutable field *)
type t = { mutable x : int } [@@unboxed] (* ERROR "it is mutable" *)
(* case: unboxed existentials must be separable *)
type ok = Ok : 'a list -> ok [@@unboxed]
type 'a id = Id of 'a [@@unboxed]
type bad = Bad : 'a id -> bad [@@unboxed] (* ERROR "Unboxed, this existential type would mix floats" *)
(* case: float records differ from records of abstract types *)
module M : sig type f type t = { x : f } end =
  struct type f = float type t = { x : f } end (* ERROR "Only one of them is known to be all floats," *)
(* case: private rows *)
module M : sig type t = private [> `A ] type o = private < x : int; .. > end =
  struct type t = [ `A | `B ] type o = < x : int; y : int > end
let x (o : M.o) = o#x
module N : sig type t = private [< `A ] end =
  struct type t = [ `A | `B ] end (* ERROR "`B" *)
(* case: extensions *)
type 'a t = ..
type 'a t += A of 'a | B : int t | C of { x : 'a }
type 'a t += D = C
let f = function D { x } -> [ x ] | _ -> []
exception E = A (* ERROR "The constructor A has type" *)
(* case: only open types extend *)
type t = A
type t += B (* ERROR "Constructors can only be added to a type" *)
(* case: private extensible types *)
type t = private ..
module type S = sig type t += A end
type t += B (* ERROR "is private, so constructors cannot be added to" *)
(* case: extensions respect variance *)
type +'a t = ..
type 'a t += A of ('a -> unit) (* ERROR "but the definition makes it" *)
(* case: externals, with independent errors *)
external ok : (float[@unboxed]) -> (int[@untagged]) = "ok_byte" "ok" [@@noalloc]
external constant : int = "constant" (* ERROR "An external must have a function type" *)
external one_name : float -> float = "f" [@@unboxed] (* ERROR "With [@untagged] or [@unboxed], an external" *)
external text : (string[@unboxed]) -> unit = "a" "b" (* ERROR "[@unboxed] applies only to float, int32, int64" *)
external deep : (float[@unboxed]) list -> unit = "a" "b" (* ERROR "] applies to a whole argument or result of an" *)
let still_bound = constant
(* case: a type is not used by its own group *)
[@@@warning "+34"]
module M : sig val x : int end = struct
  type a = b list (* WARNING "the type a is never used" *)
  and b = [ `A of a ] (* WARNING "the type b is never used" *)
  type c = d and d = int
  let x : c = 1
end
(* case: val outside a signature *)
val x : int (* ERROR "val belongs in a signature or a .mli file" *)
(* case: immediacy is settled where a type is defined *)
module F (X : sig type t end) = struct type u = X.t end
module R = F (struct type t = int end)
type v = R.u [@@immediate] (* ERROR "promises that no value of this type is a" *)
(* case: a constructor's own attribute excuses it *)
[@@@warning "+37"]
module M : sig type t end = struct
  type t =
    | Excused [@warning "-37"]
    | Unused (* WARNING "the constructor Unused is never used" *)
end
(* case: a field that should no longer be assigned *)
[@@@alert "+deprecated"]
type t = { mutable x : int [@deprecated_mutable "use set"] }
let read r = r.x
let write r = r.x <- 1 (* WARNING "assigning to the field x use set" *)
type again = t = { mutable x : int } (* WARNING "assigning to the field x" *)
(* case: a name that a group declares twice means the first, and through a module the last *)
module M = struct
  type a = { size : int; x : int } and b = { size : string } and c = Same and d = Same
  let size r = r.size
  let same = Same
end
let (_ : M.a -> int), (_ : M.c) = M.size, M.same
let size r = r.M.size
let (_ : M.b -> string) = size
(* case: a name that many types share is chosen by type, and by a rarer label *)
type t0 = { id : int; f0 : int } type v0 = Same | V0
type t1 = { id : int; f1 : int } type v1 = Same | V1
type t2 = { id : int; f2 : int } type v2 = Same | V2
type t3 = { id : int; f3 : int } type v3 = Same | V3
type t4 = { id : int; f4 : int } type v4 = Same | V4
type t5 = { id : int; f5 : int } type v5 = Same | V5
type t6 = { id : int; f6 : int } type v6 = Same | V6
type t7 = { id : int; f7 : int } type v7 = Same | V7
type t8 = { id : int; f8 : int } type v8 = Same | V8
type t9 = { id : int; f9 : int } type v9 = Same | V9
type t10 = { id : int; f10 : int } type v10 = Same | V10
type t11 = { id : int; f11 : int } type v11 = Same | V11
let first (r : t0) = r.id
let built = { id = 0; f1 = 1 }
let (_ : t1), (_ : v2) = built, Same
let _ = first built (* ERROR "has type t1" *)
let (_ : v3) = V4 (* ERROR "has no constructor V4" *)
(* case: a long chain of names for one type *)
type 'a t0 = 'a * int
type 'a t1 = 'a t0
type 'a t2 = 'a t1
type 'a t3 = 'a t2
type 'a t4 = 'a t3
type 'a t5 = 'a t4
type 'a t6 = 'a t5
type 'a t7 = 'a t6
type 'a t8 = 'a t7
type 'a t9 = 'a t8
type 'a t10 = 'a t9
type 'a t11 = 'a t10
type 'a t12 = 'a t11
let (_ : string t12) = ("", 0)
let (_ : string t12) = (0, 0) (* ERROR "string" *)
