(* Neighbouring allocations share one heap check. *)
(* once machine: sub r15,  *)
let kept = ref []
let f a b = kept := [ (a, b); (b, a) ]
let () = ignore (Sys.opaque_identity f 1 2); Probe.show 0
