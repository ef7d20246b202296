(* Nor do pipelines of the library's other sources, stages and consumers. *)
(* needs: streams *)
(* words: 0 *)
let numbers = List.init 10_000 Fun.id
let table = Array.of_list numbers

let () =
  Probe.measure (fun n -> Seq.init n (fun i -> i * 3) |> Seq.filter_map (fun i -> if i land 1 = 0 then Some (i / 2) else None) |> Seq.length);
  Probe.measure (fun n -> Seq.unfold (fun i -> if i > n then None else Some (float_of_int i, i + 1)) 1 |> Seq.fold_left ( +. ) 0. |> int_of_float);
  Probe.measure (fun n -> let sum = ref 0 in List.to_seq numbers |> Seq.map (fun i -> i + n) |> Seq.iter (fun i -> sum := !sum + i); !sum);
  Probe.measure (fun n -> Array.to_seq table |> Seq.take_while (fun i -> i < n) |> Seq.fold_left max 0);
  Probe.measure (fun n -> Seq.zip (Seq.ints 0) (Array.to_seq table) |> Seq.fold_left (fun sum (a, b) -> sum + (a * b)) n)
