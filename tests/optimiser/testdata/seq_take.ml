(* A pipeline that takes some of an endless sequence allocates nothing per element. *)
(* needs: streams *)
(* words: 0 *)
let () = Probe.measure (fun n -> Seq.ints 1 |> Seq.take n |> Seq.map succ |> Seq.fold_left ( + ) 0)
