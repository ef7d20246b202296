type 'a tree = Leaf | Node of { left : 'a tree; mutable key : 'a; right : 'a tree }
let rec add x = function
  | Leaf -> Node { left = Leaf; key = x; right = Leaf }
  | Node n when x < n.key -> Node { n with left = add x n.left }
  | Node n as t -> n.key <- x; t

type _ term = Int : int -> int term | Pair : 'a term * 'b term -> ('a * 'b) term | Fst : ('a * 'b) term -> 'a term
let rec eval : type a. a term -> a = function Int n -> n | Pair (x, y) -> (eval x, eval y) | Fst p -> fst (eval p)
let only (t : int term) = match t with Int n -> n | Fst _ -> 0 | _ -> .

module type S = sig type t val zero : t val next : t -> t exception E of t end
module Twice (X : S) : S with type t = X.t = struct include X let next x = X.next (next x) end
module N = Twice (struct type t = int let zero = 0 let next = succ exception E of t end)
let run (type a) (module M : S with type t = a) : a = try M.next M.zero with M.E x -> x
let two = run (module N)

module rec A : sig type t = L | N of B.t val size : t -> int end = struct
  type t = L | N of B.t let size = function L -> 1 | N b -> B.size b end
and B : sig type t = A.t list val size : t -> int end = struct
  type t = A.t list let size l = List.fold_left (fun n a -> n + A.size a) 0 l end

class virtual ['a] base (x : 'a) = object (self : 's)
  val mutable v = x method get = v method virtual name : string
  method private set y = v <- y method copy = {< v = x >} initializer self#set x end
class point x = object inherit [int] base x as super method name = "p" method! get = super#get + 1 end
class type named = object method name : string end
let name = (new point 1 :> named)#name

type small = [ `A | `B of int ] type large = [ small | `C of large ]
let rec depth : large -> int = function #small as s -> (match s with `A -> 0 | `B n -> n) | `C l -> 1 + depth l
let widen (s : small) = (s :> large)

let make ?(step = 1) ~from ?limit () = match limit with Some l -> min l (from + step) | None -> from
let partial = make ~step:2 ?limit:None
let ( let* ) = Option.bind and ( .%() ) a i = a.(i)
let sum a = let* x = a.%(0) in let* y = a.%(1) in Some (partial ~from:x () + y)

type _ Effect.t += Ask : string -> int Effect.t
exception Stop of { code : int }
let run f = match f () with
  | lazy (0 | 1) -> 0 | lazy n -> n | exception Stop { code } -> code
  | effect Ask s, k -> Effect.Deep.continue k (String.length s)

type v = { x : float; y : float } and w = W of v [@@unboxed] and p = { id : 'a. 'a -> 'a }
let norm (W { x; y }) { id } = let s = ref 0. in
  for i = id 1 to 10 do s := !s +. id x *. y done; while !s > 1. do s := !s /. 2. done; [| !s; x |]
let show = function 'a' .. 'z', [| _ |], "s" -> Printf.sprintf "%5d %s %a" 1 "x" (fun () l -> Int64.to_string l) 2L | _ -> assert false

external add : int -> int -> int = "%addint"
let rec ones = 1 :: ones and f n = if n = 0 then ones else f (add n (-1))
let[@tail_mod_cons] rec map g = function [] -> [] | h :: t -> g h :: map g t
let local () = let exception E in let module L = List in let open L in try hd (map succ []) with E -> 0

module type T = sig type +'a t = private 'a list constraint 'a = int module M : sig type t end module type U type r = private [> `A ] end
module type V = sig include T with module M := Int and module type U = sig end val v : < m : 'a. 'a -> r; .. > -> unit end
module G () = struct open struct let hidden = 1 end type t = .. type t += C of int let c = C hidden end
module H = G () module type W = module type of H
