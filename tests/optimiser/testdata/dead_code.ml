(* Unused pure bindings and functions go. *)
(* needs: dead-code *)
(* lacks f: = mul|alloc|= closure *)
let f a b = let _pair = (a * b, b) and _later () = a in a + 1
let () = Probe.show (f 1 2)
