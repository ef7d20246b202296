(* After conversion a function reads what it captured from an explicit environment. A primitive is
   eta-expanded as a value and needs no closure in a call. *)
(* has *: ^func @Main.adder.fun\S* .* env *)
(* lacks *: = capture *)
(* has *: ^func @\S*%mulint *)
(* lacks product: = closure|apply|call *)
let adder n = Sys.opaque_identity (fun m -> n + m)
let times () = Sys.opaque_identity ( * )
let product a b = ( * ) a b
let () = Probe.show (adder 1 2 + times () 3 4 + product 5 6)
