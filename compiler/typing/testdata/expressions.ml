(* case: equations and existential types *)
[@@@warning "+a-4-32..34-37-38-40..42-44-45-48-60-69-70-26-27"]
external ( + ) : int -> int -> int = "%addint"
external ( = ) : 'a -> 'a -> bool = "%equal"
external raise : exn -> 'a = "%raise"
external id : 'a -> 'a = "id"

type _ term =
  | Int : int -> int term
  | Is_zero : int term -> bool term
  | Pair : 'a term * 'b term -> ('a * 'b) term
let rec eval : type a. a term -> a = function
  | Int n -> n
  | Is_zero t -> eval t = 0
  | Pair (a, b) -> (eval a, eval b)
let only_int : int term -> int = function Int n -> n
let refuted : int term -> int = function Int n -> n | _ -> .
let reachable : type a. a term -> int = function Int n -> n | _ -> . (* ERROR "This case claims that no value reaches it, but" *)
let wrong : type a. a term -> a = function Int _ -> true | _ -> raise Not_found (* ERROR "bool" *)
let flexible = function Int _ -> 0 | Is_zero _ -> 1 (* ERROR "the value that it matches" *)

type (_, _) equal = Refl : ('a, 'a) equal
let cast (type a b) (Refl : (a, b) equal) (x : a) : b = x
let ambiguous (type a) (w : (a, int) equal) (x : a) =
  match w with Refl -> if x = x then x else 0 (* ERROR "only by a GADT equation, which does not hold" *)
let through_let (type a) (w : (a, int) equal) (x : a) : int = let Refl = w in x
let in_alternative : type a. a term * a -> int = function
  | Int _, 0 | Is_zero _, true -> 0
  | _ -> 1
let after_alternative : type a. a term -> a = function
  | Int _ | Int _ -> 0 (* ERROR "should have type a" *)
  | _ -> raise Not_found
let hidden_arity : type a. (a, int -> int) equal -> a = fun Refl x -> x (* ERROR "2 arguments at once" *)

type packed = Packed : 'a * ('a -> int) -> packed
let use (Packed (x, f)) = f x
let escape (Packed (x, _)) = x (* ERROR "is an existential type" *)
let Packed (_, _) = Packed (1, id) (* ERROR "at top level" *)
let name (Packed (type a) ((x, f) : a * (a -> int))) = f (x : a)
let unnamed (Packed (type a) ((x, f) : _ * _)) = f x (* ERROR "without a name" *)
let local () = let exception E of int in try raise (E 1) with E n -> n
let abstract (type a) (x : a) = x + 1 (* ERROR "has type a" *)

(* case: generalisation and the value restriction *)
[@@@warning "+a-4-32..34-37-38-40..42-44-45-48-60-69-70-26-27"]
type 'a ref = { mutable contents : 'a }
external ref : 'a -> 'a ref = "%makemutable"
external ( := ) : 'a ref -> 'a -> unit = "%setfield0"
external ( + ) : int -> int -> int = "%addint"
external ( = ) : 'a -> 'a -> bool = "%equal"
external ignore : 'a -> unit = "%ignore"
external id : 'a -> 'a = "id"

let pair = let f x = x in (f 1, f "a")
let monomorphic f = (f 1, f "a") (* ERROR "has type string" *)
let weak () = let r = ref [] in r := [1]; r := ["a"] (* ERROR "has type string" *)
let covariant = let l = id [] in (1 :: l, "a" :: l)
let contravariant () = let f = id id in (f 1, f "a") (* ERROR "has type string" *)
let matched = match fun x -> x with f -> (f 1, f "a")
let after_effect = let f = (ignore 1; fun x -> x) in (f 1, f "a")
let cyclic x = x x (* ERROR "would have to equal" *)

type 'a nest = Leaf of 'a | Node of ('a * 'a) nest
let rec depth : 'a. 'a nest -> int = function Leaf _ -> 0 | Node n -> 1 + depth n
let rec unannotated = function Leaf _ -> 0 | Node n -> 1 + unannotated n (* ERROR "would have to equal" *)
let narrow : 'a. 'a -> 'a = fun x -> x + 1 (* ERROR "less general" *)
let captured y = let f : 'a. 'a -> 'a = fun _ -> y in f (* ERROR "less general" *)
let named () = let f (x : 'a) = x in (f 1, f "a") (* ERROR "has type string" *)

type poly = { apply : 'a. 'a -> 'a }
let both { apply } = (apply 1, apply "a")
let projected p = (p.apply 1, p.apply "a")
let specific = { apply = (fun x -> x + 1) } (* ERROR "less general" *)
let computed = { apply = id id } (* ERROR "less general" *)

let retyped f = function None as none -> none | Some x -> Some (f x)
let _ = (retyped (fun _ -> "a") (Some 1) : string option)
let rec (_ as aliased) = fun x -> aliased x
let rec (a, b) = (1, 2) (* ERROR "only bind a name" *)

(* case: labelled and optional arguments *)
[@@@warning "+a-4-32..34-37-38-40..42-44-45-48-60-69-70-26-27"]
external ( + ) : int -> int -> int = "%addint"
external ( ^ ) : string -> string -> string = "concatenate"
external ( = ) : 'a -> 'a -> bool = "%equal"
external ( |> ) : 'a -> ('a -> 'b) -> 'b = "%revapply"
external ( @@ ) : ('a -> 'b) -> 'a -> 'b = "%apply"

let sub ~left ~right = left + right
let commuted = sub ~right:1 ~left:2
let partial : left:int -> int = sub ~right:1
let positional = sub 1 2 (* WARNING "leaves out the labels" *)
let unknown = sub ~rihgt:1 ~left:2 (* ERROR "Did you mean right?" *)
let extra = sub ~left:1 ~right:2 3 (* ERROR "one too many" *)
let number = 1 2 (* ERROR "not a function" *)
let reordered f = f ~a:1 ~b:2 + f ~b:2 ~a:1 (* ERROR "different order" *)

let pad ?(width = 8) text = (width + 0, text ^ "")
let defaulted : int * string = pad "a"
let passed = pad ?width:(Some 1) "a"
let waiting : string -> int * string = pad ~width:1
let apply f = f "a"
let dropped = apply pad
let piped = "a" |> pad
let applied = pad @@ "a"
let unerasable ?x ~y = (x, y) (* WARNING "cannot be left out" *)
let mislabelled : x:int -> int = fun ~y -> y (* ERROR "labelled ~y instead of labelled ~x" *)
let too_many : int -> int = fun _ _ -> 0 (* ERROR "too many parameters" *)
let rec countdown ?(step = 1) n = if n = 0 then 0 else countdown (n + step)

(* case: patterns and literals *)
[@@@warning "+a-4-32..34-37-38-40..42-44-45-48-60-69-70-26-27"]
external ( + ) : int -> int -> int = "%addint"
external ( = ) : 'a -> 'a -> bool = "%equal"

let twice (x, x) = x (* ERROR "twice" *)
let one_sided = function Some x | None -> x (* ERROR "only one side" *)
let differently = function (x, "a") | (1, x) -> x | _ -> 0 (* ERROR "left of this or-pattern" *)
let range = function 1 .. 2 -> 0 | _ -> 1 (* ERROR "two characters" *)
let missing = function 'a' .. 'z' -> 0 (* WARNING "not exhaustive" *)
let unused = function _ -> 0 | 1 -> 1 (* WARNING "this case is never used: earlier ones take all" *)
let forced (lazy x) = x + 1

let caught f = match f () with Some x | exception Failure x -> x | None -> ""
let nested f = match f () with Some (exception Not_found) -> 0 | _ -> 1 (* ERROR "whole case of a match" *)
let no_value f = match f () with exception Not_found -> 0 (* ERROR "case for the value" *)
let guarded f = match f () with None | exception Not_found when f () = None -> 0 | _ -> 1 (* ERROR "both values and exceptions" *)

type colour = [ `Red | `Green of int ]
let closed = function `Red -> 0 | `Green n -> n
let outside = closed `Blue (* ERROR "`Blue" *)
let lenient = function `Red -> 0 | _ -> 1
let _ = lenient `Blue
let dispatch = function #colour as c -> closed c | `Blue -> 2
let widened (c : colour) = (c :> [ colour | `Blue ])
let narrowed (c : colour) = (c : colour :> [ `Red ]) (* ERROR "This coercion needs" *)

let smallest = -4611686018427387904
let all_bits = 0xFFFF_FFFFl
let large = 4611686018427387905 (* ERROR "out of range" *)
let suffix = 1g (* ERROR "the suffix g" *)

(* case: records and disambiguation *)
[@@@warning "+a-4-32..34-37-38-40..42-44-45-48-60-69-70-26-27"]
external ( + ) : int -> int -> int = "%addint"
external ( ^ ) : string -> string -> string = "concatenate"
external ( = ) : 'a -> 'a -> bool = "%equal"
external raise : exn -> 'a = "%raise"
external id : 'a -> 'a = "id"

type point = { x : int; y : int }
type named = { x : string; mutable name : string }
let by_fields = { x = 1; y = 2 }
let by_type (p : point) = p.x + 1
let newest p = p.x ^ ""
let by_order p = p.x + p.y (* ERROR "has type string" *)
let incomplete = { y = 1 } (* ERROR "no value for x" *)
let repeated = { y = 1; y = 2; x = 3 } (* ERROR "twice" *)
let mixed = { y = 1; name = "a" } (* ERROR "the rest of this record" *)
let misspelt (n : named) = n.nmae (* ERROR "Did you mean name?" *)
let immutable p = p.y <- 1 (* ERROR "not declared mutable" *)
let useless p = { p with x = 1; y = 2 } (* WARNING "nothing is copied" *)
let partial { y } = y (* WARNING "leaves out x" *)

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
let leak = function Circle c -> c | Pair _ -> raise Not_found (* ERROR "not a value of its own" *)
let computed r = Circle (id r) (* ERROR "inline record" *)
let arity t = Pair t (* ERROR "takes 2 arguments" *)

(* case: local modules, binding operators, effects and methods *)
[@@@warning "+a-4-32..34-37-38-40..42-44-45-48-60-69-70-26-27"]
external ( + ) : int -> int -> int = "%addint"
external ( ^ ) : string -> string -> string = "concatenate"
external ( = ) : 'a -> 'a -> bool = "%equal"
external id : 'a -> 'a = "id"

module type SHOW = sig type t val value : t val show : t -> string end
let show (module S : SHOW) = S.show S.value
let leak (module S : SHOW) = S.value (* ERROR "would be used outside the scope that defines it" *)
let shared (type a) (module S : SHOW with type t = a) : a = S.value
let unknown (module S) = () (* ERROR "not known here" *)
let packed = show (module struct type t = string let value = "a" let show = id end)
let local () = let module M = struct type t = A end in M.A (* ERROR "would be used outside the scope that defines it" *)
let opened () = let open struct type t = A end in A (* ERROR "would be used outside the scope that defines it" *)

let ( let* ) x f = match x with None -> None | Some x -> f x
let ( and* ) a b = match (a, b) with Some a, Some b -> Some (a, b) | _ -> None
let sum a b c = let* x = a and* y = b and* z = c in Some (x + y + z)
let unwrapped a = let* x = a in x + 1 (* ERROR "option" *)

type _ eff += Ask : int eff
external continue : ('a, 'b) continuation -> 'a -> 'b = "continue"
let handled f = match f () with x -> x ^ "" | effect Ask, k -> continue k 1
let wrong_answer f = try f () with effect Ask, k -> continue k "a" (* ERROR "string" *)
let in_guard f = try f () with effect Ask, k when continue k 1 -> true (* ERROR "value k is not defined" *)
let in_function = function effect Ask, _ -> 0 (* ERROR "whole case" *)
let method_call o = o#size + 1
let no_method (o : < size : int >) = o#szie (* ERROR "Did you mean size?" *)

(* case: warnings about expressions *)
[@@@warning "+a-4-32..34-37-38-40..42-44-45-48-60-69-70"]
external ( + ) : int -> int -> int = "%addint"
external ( = ) : 'a -> 'a -> bool = "%equal"
external raise : exn -> 'a = "%raise"
external ignore : 'a -> unit = "%ignore"

let unused () = let x = 1 in () (* WARNING "the variable x is never used" *)
let underscore () = let _x = 1 in ()
let parameter x = () (* WARNING "the variable x is never used" *)
let half p = let (a, b) = p in a (* WARNING "the variable b is never used" *)
let alias = function (Some _ as o) -> 0 | None -> 1 (* WARNING "the variable o is never used" *)
let silenced () = let[@warning "-26"] x = 1 in ()
let rec needless x = x (* WARNING "not recursive" *)
let only_itself () = let rec loop () = loop () in () (* WARNING "the variable loop is never used" *)
let mutual () = let rec a () = b () and b () = a () in a ()
let index () = for i = 1 to 2 do () done (* WARNING "is never used" *)
let add a b = a + b
let statement () = add 1 2; () (* WARNING "value is lost" *)
let partial () = add 1; () (* WARNING "call is partial" *)
let ignored () = ignore (add 1) (* WARNING "call is partial" *)
let declared () = ignore (add 1 : int -> int)
let wildcard () = let _ = add 1 in () (* WARNING "call is partial" *)
let never () = raise Not_found; () (* WARNING "never returns" *)
let forever () = while true do () done; ()
let surplus () = raise Not_found 1 (* WARNING "does not get this argument" *)
let message f = try f () with Failure "a" -> () (* WARNING "meant for people" *)
let[@inline] constant = 1 (* WARNING "no effect here" *)
let outside x = add x x [@inlined] (* WARNING "no effect here" *)
let[@inline] placed x = (add [@inlined]) x (((add [@inlined]) : int -> int -> int) x x)
let[@inline sometimes] payload x = x (* WARNING "is ignored because of its payload" *)

(* case: a local abbreviation does not depend on an equation *)
type _ t = Int : int t
let f (type a) (x : a t) y = match x with Int -> let module M = struct type b = a let z = (y : b) end in M.z

(* case: tags under the equations of an alternative *)
type _ t = A : [ `a | `z ] t | B : [ `b | `z ] t
let f : type a. a t -> a -> int = fun x y -> match (x, y) with A, `a | B, `b -> 0 | A, `z | B, `z -> 1

(* case: an abstract type may ignore a universal variable *)
[@@@warning "+8"]
module M : sig type 'a d end = struct type 'a d = int end
type _ t = A : < m : 'c. 'c -> 'c M.d > t
let f (x : < m : 'c. 'c -> 'a > t option) = match x with None -> () (* WARNING "Some _" *)

(* case: a guard reads a variable that alternatives bind differently *)
[@@@warning "+57"]
let both = function (Some x, _ | _, Some x) when x -> 0 | _ -> 1 (* WARNING "the guard reads x" *)
let unread b = function (Some x, _ | _, Some x) when b -> x | _ -> 1
let disjoint = function (Some x, None | None, Some x) when x -> 0 | _ -> 1
let same_place = function (x, Some _, _ | x, _, Some _) when x -> 0 | _ -> 1
let handled = function Some _, Some _ -> 2 | (Some x, _ | _, Some x) when x -> 0 | _ -> 1

(* case: an error is not blamed on the code that uses its definition *)
[@@@warning "+20+21"]
type first = { x : int; y : int }
type second = { x : string }
let origin : first = { x = 0; y = "a" } (* ERROR "has type string" *)
let copy = origin
let moved = { x = copy.x; y = 1 }
let run () = origin 1; ()
let unrelated : int = "a" (* ERROR "has type string" *)
let also = (origin, missing) (* ERROR "value missing is not defined" *)

(* case: hints for common slips *)
external ( + ) : int -> int -> int = "%addint"
external ( - ) : int -> int -> int = "%subint"
external ( +. ) : float -> float -> float = "%addfloat"
external print : string -> unit = "print"
let add a b = a + b
let _ = 1 + 0.5 (* ERROR "Use +. for floats" *)
let _ = 1 +. 0.5 (* ERROR "Did you mean 1.?" *)
let _ = "a" + "b" (* ERROR "Use ^" *)
let _ = add 1 -1 (* ERROR "needs parentheses" *)
let _ = add (1, 2) (* ERROR "with spaces" *)
let _ : int = add 1 (* ERROR "lacks 1 argument" *)
let _ : int list = [1, 2] (* ERROR "with semicolons" *)
let _ = print 1 (* ERROR "but print expects type string" *)
let _ = print "a" print "b" (* ERROR "';' may be missing" *)
let _ = print add 1 2 (* ERROR "put its call in parentheses" *)
let _ = [| 1 |][0] (* ERROR "a.(i)" *)
let succ (x : int option) = x + 1 (* ERROR "Match on the option" *)
let loop x = loop x (* ERROR "rec" *)
let nested = function
  | Some x -> match x with 0 -> 0 | _ -> 1
  | None -> 2 (* ERROR "the inner match" *)
(* case: a re-export is no more fragile than its original *)
[@@@warning "+4"]
type 'a maybe = 'a option = None | Some of 'a
type t = A | B
module M = struct type u = t = A | B end
let _ = function None -> 0 | _ -> 1
let _ = function M.A -> 0 | B -> 1
let _ = function M.A -> 0 | _ -> 1 (* WARNING "gains a constructor" *)
