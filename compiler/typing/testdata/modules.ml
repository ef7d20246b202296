(* case: abstraction *)
module M : sig type t val x : t end = struct type t = int let x = 1 end
let y : int = M.x (* ERROR "M.t" *)
(* case: a mismatch names the part that differs, and checking goes on *)
module M : sig module N : sig val f : 'a -> 'a end end =
  struct module N = struct let f (x : int) = x end end (* ERROR "In module N: The value f is provided as" *)
module P : sig val length : int end = struct let lenght = 1 end (* ERROR "Should lenght be named length?" *)
let id = M.N.f P.length
(* case: names are unique *)
let x = 1 let x = 2
type t
type t (* ERROR "is defined twice in one module. Only a value" *)
(* case: included items may be shadowed *)
module A = struct type t = T let x = T end
module B = struct include A type t = int let y = x end
let same : A.t = B.y
(* case: a shadowed type that is still needed *)
module type S = sig
  include sig type t val x : t end
  type t (* ERROR "cannot appear in the signature" *)
end
(* case: an opened structure is not exported *)
module M = struct open struct type t = int let hidden : t = 1 end let shown = hidden end
let a : int = M.shown
let b = M.hidden (* ERROR "value M.hidden is not defined" *)
(* case: applicative functors *)
module F (X : sig end) : sig type t val x : t end = struct type t = int let x = 1 end
module A = struct end
module Alias = A
module B = struct end
module FA = F (A)
let same : F(Alias).t = FA.x
let other : F(B).t = FA.x (* ERROR "F(B).t" *)
(* case: generative functors *)
module F () : sig type t val x : t end = struct type t = int let x = 1 end
module A = F ()
module B = F ()
let x : A.t = B.x (* ERROR "B.t" *)
module G (X : sig end) = F () (* ERROR "so the functor around it must be generative:" *)
(* case: an anonymous argument is eliminated *)
module F (X : sig type t val x : t end) = struct let y = X.x end
module A = F (struct type t = int let x = 1 end)
let y : int = A.y
module B = F (struct type t = T let x = T end) (* ERROR "The argument has no name, but the result must" *)
(* case: functor parameters are contravariant *)
module F (X : sig val x : int end) = struct end
module Ok : functor (X : sig val x : int val y : int end) -> sig end = F
module Bad : functor (X : sig end) -> sig end = F (* ERROR "In the functor's parameter" *)
(* case: applications in paths are checked *)
module F (X : sig type t end) = struct type u = X.t end
module A = struct end
type t = F(A).u (* ERROR "the argument does not match the functor's" *)
(* case: parameters cannot be aliased *)
module type F = functor (X : sig end) -> sig module Y = X end (* ERROR "is a functor's parameter or a recursive module," *)
(* case: equal module types have the same layout *)
module M : sig module type S = sig val a : int val b : int end end =
  struct module type S = sig val b : int val a : int end end (* ERROR "same order" *)
(* case: with constraints *)
module type S = sig type t module M : sig type 'a u end val x : t M.u end
module type T = S with type t = int and type 'a M.u = 'a list
module F (X : T) = struct let x : int list = X.x end
module type U = S with type 'a t = int (* ERROR "The number of type parameters differs" *)
(* case: destructive substitution *)
module type S = sig type 'a t module K : sig type k end val x : K.k t end
module Key = struct type k = int end
module M : S with type 'a t := 'a * 'a and module K := Key = struct let x = (1, 2) end
type gone = int M.t (* ERROR "type constructor M.t is not defined" *)
(* case: a substitution may not change an aliased module *)
module type S = sig module M : sig type t end module A = M end
module type T = S with type M.t := int (* ERROR "would no longer be the same module" *)
(* case: local substitutions *)
module type S = sig type a := int type b := a list module type T := sig val x : b end module M : T end
module X : S = struct module M = struct let x = [ 1 ] end end
(* case: a packed module type keeps its name *)
module type S = sig module type T val x : (module T) end
module type U = S with module type T := sig end (* ERROR "first-class module" *)
(* case: module type of *)
module A = struct type t = T end
module Fresh : module type of A = struct type t = T end
module Same : module type of struct include A end = A
let same : A.t = Same.T
let fresh : A.t = Fresh.T (* ERROR "Fresh.t" *)
(* case: recursive modules *)
module rec Tree : sig type t val leaf : t val node : Forest.t -> t end = struct
  type t = Leaf | Node of Forest.t
  let leaf = Leaf
  let node forest = Node (Forest.add Leaf forest)
end
and Forest : sig type t val add : Tree.t -> t -> t end = struct
  type t = Tree.t list
  let add tree forest = tree :: forest
end
(* case: a cycle through recursive modules *)
module rec A : sig type t = B.t list end = A (* ERROR "cyclic" *)
and B : sig type t = A.t end = B
(* case: a recursive module's type may not depend on itself *)
module rec A : sig module type S end = A and B : A.S = B (* ERROR "The signature of this recursive module is not" *)
(* case: first-class modules *)
module type S = sig type t val x : t end
let get (type a) (module M : S with type t = a) = M.x
let one : int = get (module struct type t = int let x = 1 end)
let leak (module M : S) = M.x (* ERROR "would be used outside the scope that defines it" *)
let local = get (module struct type t = T let x = T end) (* ERROR "depends on a definition inside it, so the" *)
(* case: weak variables cannot be exported *)
let id x = x
module M : sig val f : int -> int end = struct let f = id id end
module N = struct
  let f = id id (* ERROR "A weak variable stands for one type, which" *)
end
(* case: a weak variable cannot become polymorphic *)
let id x = x
module M : sig val f : 'a -> 'a end = struct let f = id id end (* ERROR "does not match" *)
(* case: a signature uses what it exports *)
[@@@warning "+32+60"]
module M : sig val kept : int end = struct
  let kept = 1
  let dropped = 2 (* WARNING "the value dropped is never used" *)
  module Inner = struct end (* WARNING "the module Inner is never used" *)
end
(* case: a weak row cannot become polymorphic *)
let skip x `A = x
module Ok : sig val f : [ `A ] -> unit end = struct let f = skip () end
module Bad : sig val f : [< `A ] -> unit end = struct let f = skip () end (* ERROR "does not match" *)

(* case: uses of a failed definition are passed over, and other errors are not *)
type order = { id : int; kind : knd } (* ERROR "knd is not defined" *)
let id o = o.id
type orders = order list
exception Bad of strng (* ERROR "strng is not defined" *)
let bad = Bad 1
module F (X : sig val x : int end) = struct include X end
module A = F (struct end) (* ERROR "x is missing" *)
let x = A.x
module B = struct
  type t = T of nothing (* ERROR "nothing is not defined" *)
  let c : int = 'c' (* ERROR "has type char" *)
end
let t = B.T
module type S = sig
  type u = missing (* ERROR "missing is not defined" *)
  val v : u
  val w : absent (* ERROR "absent is not defined" *)
end
module C : S = struct end
let last : char = 1 (* ERROR "has type int" *)

(* case: nothing is checked after a failed open *)
open Nowhere (* ERROR "Nowhere is not defined" *)
let x = from_nowhere

(* case: unused classes *)
[@@@warning "+34"]
module M : sig class shown : object end end = struct
  class base = object end
  class shown = object inherit base end
  class hidden = object end (* WARNING "hidden is never used" *)
  class type shape = object end (* WARNING "shape is never used" *)
end

(* case: an open that re-exports a type hides nothing *)
[@@@warning "+45"]
type t = { a : int }
type u = U
module Same = struct type nonrec t = t = { a : int } type nonrec u = u = U end
module Other = struct type v = U end
let same = let open Same in ({ a = 1 }, U)
let other = let open Other in U (* WARNING "hides an earlier constructor U" *)

(* case: a new constructor for unit *)
[@@@warning "+65"]
type t = () (* WARNING "hides the usual one" *)

(* case: a parameter of a curried functor may depend on those before it *)
module F (A : sig type t end) (B : sig val x : A.t end) (C : sig val y : A.t list end) = struct let l = B.x :: C.y end
module I = struct type t = int let x = 1 let y = [ 2 ] end
module K = struct type t = char let x = 'c' let y = [] end
module Good = F (I) (I) (K)
let l : int list = Good.l
module Mixed = F (I) (struct let x = 1 end) (I)
let m : int list = Mixed.l
module Bad = F (I) (K) (K) (* ERROR "does not match the functor's parameter" *)
