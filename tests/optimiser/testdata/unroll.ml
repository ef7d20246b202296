(* A small recursive function is unrolled. *)
(* needs: unroll *)
(* has product: (?s)= mul.*= mul *)
let rec product = function [] -> 1 | x :: rest -> x * product rest
let () = Probe.show (product [ 1; 2; 3; 4; 5 ])
