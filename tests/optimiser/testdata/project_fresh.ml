(* A projection from a block that has just been made is the value itself. *)
(* needs: project *)
(* lacks f: field *)
let f a b = let pair = (a, b) in ignore (Sys.opaque_identity pair); fst pair - snd pair
let () = Probe.show (f 5 3)
