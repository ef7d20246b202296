(* No tuple is built, and the shared arm is lowered once. *)
let first a b = match a, b with (Some x, _ | None, Some x) -> x + 1 | None, None -> 0

type shape = Dot | Line of int | Square of int | Empty
let size = function Dot | Empty -> 0 | Line n -> n | Square n -> n + n

let digit = function '0' .. '9' -> true | _ -> false

let caught f = try f () with Not_found -> 0

(* Nor is one built where the branches meet. *)
let sum c f = let a, b = if c then 1, 2 else f () in a + b
