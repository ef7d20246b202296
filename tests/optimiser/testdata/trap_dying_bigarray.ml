(* The address of a bigarray's data is read once for neighbouring accesses, but again after an allocation, which could
   otherwise free the data. *)
(* needs: share *)
(* once neighbours: field.1 *)
open Bigarray

type vector = (float, float64_elt, c_layout) Array1.t

let[@inline never] make x : vector =
  let vector = Array1.create float64 c_layout 140_000 in
  vector.{0} <- x;
  vector.{1} <- x +. 1.;
  vector

let[@inline never] neighbours (v : vector) = v.{0} +. v.{1}

let[@inline never] around_allocation (v : vector) =
  let first = [| Array1.unsafe_get v 0 |] in
  (first, [ Array1.unsafe_get v 1 ])

let[@inline never] before_allocation (v : vector) x =
  let first = Array1.unsafe_get v 0 in
  let cell = [| x |] in
  (cell, [ x +. first ])

let sum (a, b) = int_of_float (a.(0) +. List.hd b)

let repeat run =
  let total = ref 0 in
  for i = 1 to 300 do
    total := !total + run (float i)
  done;
  Probe.show !total

let () =
  repeat (fun x -> int_of_float (neighbours (make x)));
  repeat (fun x -> sum (around_allocation (make x)));
  repeat (fun x -> sum (before_allocation (make x) x))
