(* Nested functions merge, conditions are branches, and a call in tail position is returned at once. *)
let choose f = fun a b -> if a && b then f 1 else 0

(* A group shares a closure. *)
let parity step =
  let rec even n = n = 0 && odd (n + step) and odd n = even n in
  even

let indent ?(by = 2) n = n + by

(* The equation holds only inside the arm, so the parameter has no kind. *)
type _ witness = Float : float witness | Int : int witness
let read : type a. a witness -> a -> float = fun Float x -> x

(* Only the result is boxed. *)
external ( *. ) : float -> float -> float = "%mulfloat"
let cube x = let square = x *. x in square *. x
