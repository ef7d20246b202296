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
let reachable : type a. a term -> int = function Int n -> n | _ -> . (* ERROR "could not be refuted" *)
let wrong : type a. a term -> a = function Int _ -> true | _ -> raise Not_found (* ERROR "bool" *)
let flexible = function Int _ -> 0 | Is_zero _ -> 1 (* ERROR "matches values of type" *)

type (_, _) equal = Refl : ('a, 'a) equal
let cast (type a b) (Refl : (a, b) equal) (x : a) : b = x
let ambiguous (type a) (w : (a, int) equal) (x : a) =
  match w with Refl -> if x = x then x else 0 (* ERROR "ambiguous" *)
let through_let (type a) (w : (a, int) equal) (x : a) : int = let Refl = w in x
let in_alternative : type a. a term * a -> int = function
  | Int _, 0 | Is_zero _, true -> 0
  | _ -> 1
let after_alternative : type a. a term -> a = function
  | Int _ | Int _ -> 0 (* ERROR "expected of type a" *)
  | _ -> raise Not_found
let hidden_arity : type a. (a, int -> int) equal -> a = fun Refl x -> x (* ERROR "syntactic arity" *)

type packed = Packed : 'a * ('a -> int) -> packed
let use (Packed (x, f)) = f x
let escape (Packed (x, _)) = x (* ERROR "escape" *)
let Packed (_, _) = Packed (1, id) (* ERROR "not allowed in toplevel" *)
let name (Packed (type a) ((x, f) : a * (a -> int))) = f (x : a)
let unnamed (Packed (type a) ((x, f) : _ * _)) = f x (* ERROR "does not bind all existentials" *)
let local () = let exception E of int in try raise (E 1) with E n -> n
let abstract (type a) (x : a) = x + 1 (* ERROR "has type a" *)
