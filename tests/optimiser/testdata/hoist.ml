(* Work that does not change leaves the loop. *)
(* needs: hoist *)
(* has f: = mul.*\n(.*\n)*b\d+\(v\d+.*, v\d+ *)
let f a b n = let s = ref 0 in for i = 1 to n do s := !s + (i lxor (a * b)) done; !s
let () = Probe.show (f 3 5 10 + f 3 5 0)
