(* So do those of the library's folds, pairs of them included. *)
(* words: 0 *)
let samples = List.init 10_000 (fun i -> float_of_int (i mod 91))
let table = Array.of_list samples

let () =
  Probe.measure (fun n -> int_of_float (List.fold_left ( +. ) (float_of_int n) samples));
  Probe.measure (fun n -> int_of_float (Array.fold_left (fun top x -> Float.max top (x *. 2.)) (float_of_int n) table));
  Probe.measure (fun n ->
      let sum, squares = Array.fold_left (fun (s, q) x -> (s +. x, q +. (x *. x))) (0., 0.) table in
      n + int_of_float (squares /. sum));
  Probe.measure (fun n ->
      let total = ref 0. in
      Array.iteri (fun i x -> total := !total +. (x *. float_of_int i)) table;
      n + int_of_float !total);
  Probe.measure (fun n -> Int64.to_int (List.fold_left (fun h x -> Int64.(add (mul h 31L) (of_float x))) (Int64.of_int n) samples))
