type point = { x : int; y : int }
type named = { x : string; mutable name : string }
let by_fields = { x = 1; y = 2 }
let by_type (p : point) = p.x + 1
let newest p = p.x ^ ""
let by_order p = p.x + p.y (* ERROR "has type string" *)
let incomplete = { y = 1 } (* ERROR "undefined: x" *)
let repeated = { y = 1; y = 2; x = 3 } (* ERROR "several times" *)
let mixed = { y = 1; name = "a" } (* ERROR "mixed here" *)
let misspelt (n : named) = n.nmae (* ERROR "Did you mean name?" *)
let immutable p = p.y <- 1 (* ERROR "not mutable" *)
let useless p = { p with x = 1; y = 2 } (* WARNING 23 *)
let partial { y } = y (* WARNING 9 *)

type ('a, 'b) two = { first : 'a; second : 'b }
let retyped (t : (int, int) two) : (string, int) two = { t with first = "a" }
let kept (t : (int, int) two) : (string, string) two = { t with first = "a" } (* ERROR "int" *)

module Hidden : sig
  type t = private { mutable size : int }
  type shade = Dark | Light
end = struct
  type t = { mutable size : int }
  type shade = Dark | Light
end
let read (t : Hidden.t) = t.size
let built = { Hidden.size = 1 } (* ERROR "private type" *)
let assigned t = t.Hidden.size <- 1 (* ERROR "private type" *)
let shade : Hidden.shade = Dark
let opened Hidden.(Dark | Light) = ()
let absent : Hidden.shade = Grey (* ERROR "no constructor Grey" *)

type shape = Circle of { mutable radius : int } | Pair of int * int
let grow = function Circle c -> c.radius <- 1; Circle { c with radius = 2 } [@warning "-23"] | Pair _ as p -> p
let leak = function Circle c -> c | Pair _ -> raise Not_found (* ERROR "could escape" *)
let computed r = Circle (id r) (* ERROR "inlined record" *)
let arity t = Pair t (* ERROR "expects 2 arguments" *)
