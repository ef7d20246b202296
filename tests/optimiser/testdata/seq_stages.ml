(* A pipeline whose stages hand over from one function to another allocates nothing per element. *)
(* needs: streams *)
(* words: 0 *)
let () =
  Probe.measure (fun n -> Seq.init n succ |> Seq.drop_while (fun x -> x < 50) |> Seq.fold_left ( + ) 0);
  Probe.measure (fun n -> Seq.init n succ |> Seq.scan ( + ) 0 |> Seq.fold_left max 0);
  Probe.measure (fun n -> Seq.append (Seq.init (n / 2) succ) (Seq.init (n / 2) pred) |> Seq.fold_left ( + ) 0);
  Probe.measure (fun n -> Seq.init (n / 10) succ |> Seq.flat_map (fun i -> Seq.init 10 (( * ) i)) |> Seq.fold_left ( + ) 0)
