(* Stages that another module defines by partial application fuse too. *)
(* needs: streams imports *)
(* words: 0 *)
module Stages = struct
  let evens = Seq.filter (fun n -> n land 1 = 0)
  let scaled k = Seq.map (fun n -> float_of_int n *. k)
  let total = Seq.fold_left ( +. ) 0.
end

let () =
  Probe.measure (fun n -> Seq.init n Fun.id |> Stages.evens |> Stages.scaled 0.5 |> Stages.total |> int_of_float);
  Probe.measure (fun n -> Seq.init n succ |> Seq.mapi (fun i x -> i * x) |> Seq.fold_left ( + ) 0);
  Probe.measure (fun n -> Bool.to_int (Seq.init n succ |> Seq.map (fun x -> x * x) |> Seq.exists (fun x -> x < 0)))
