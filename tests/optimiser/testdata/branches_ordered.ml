(* A comparison of several keys that is only tested never computes its -1, 0 or 1. *)
(* lacks earlier: sub\( *)
(* needs: thread *)
type date = { year : int; month : int; day : int }

let order a b = match Int.compare a.year b.year with 0 -> compare (a.month, a.day) (b.month, b.day) | c -> c
let[@inline never] earlier a b = if order a b < 0 then print_endline "earlier" else print_endline "not"
let dates = List.init 8 (fun n -> { year = n / 4; month = n / 2 mod 2; day = n mod 2 })
let () = List.iter (fun a -> List.iter (earlier a) dates) dates
