module type SHOW = sig type t val value : t val show : t -> string end
let show (module S : SHOW) = S.show S.value
let leak (module S : SHOW) = S.value (* ERROR "escape" *)
let shared (type a) (module S : SHOW with type t = a) : a = S.value
let unknown (module S) = () (* ERROR "couldn't be inferred" *)
let packed = show (module struct type t = string let value = "a" let show = id end)
let local () = let module M = struct type t = A end in M.A (* ERROR "escape" *)
let opened () = let open struct type t = A end in A (* ERROR "escape" *)

let ( let* ) x f = match x with None -> None | Some x -> f x
let ( and* ) a b = match (a, b) with Some a, Some b -> Some (a, b) | _ -> None
let sum a b c = let* x = a and* y = b and* z = c in Some (x + y + z)
let unwrapped a = let* x = a in x + 1 (* ERROR "option" *)

type _ eff += Ask : int eff
external continue : ('a, 'b) continuation -> 'a -> 'b = "continue"
let handled f = match f () with x -> x ^ "" | effect Ask, k -> continue k 1
let wrong_answer f = try f () with effect Ask, k -> continue k "a" (* ERROR "string" *)
let in_guard f = try f () with effect Ask, k when continue k 1 -> true (* ERROR "Unbound value k" *)
let in_function = function effect Ask, _ -> 0 (* ERROR "top level of a match" *)
let method_call o = o#size + 1
let no_method (o : < size : int >) = o#szie (* ERROR "Did you mean size?" *)
