(* Nor does a store into a field that only holds immediates. *)
(* has f: setfield\S* nobarrier *)
type light = Red | Green
type crossing = { mutable light : light }

let f crossing light = crossing.light <- light
let () = let c = { light = Red } in f c Green; Printf.printf "%b\n" (c.light = Green)
