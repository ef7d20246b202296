(* Sys.opaque_identity is a barrier. *)
(* has f: = add *)
(* has g: alloc *)
let f () = Sys.opaque_identity 1 + 2
let g a = ignore (Sys.opaque_identity (a, a))
let () = g 1; Probe.show (f ())
