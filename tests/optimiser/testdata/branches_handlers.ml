(* A handler that nothing can reach goes, and a local jump with one use is inlined. *)
(* lacks f: catch|caught|999|jump *)
let f a b = let finish n = n * b in try finish (a + 1) with Not_found -> 999
let () = Probe.show (f 1 2)
