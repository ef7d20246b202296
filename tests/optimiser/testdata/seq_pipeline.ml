(* A Seq pipeline of known functions allocates nothing per element. *)
(* needs: streams *)
(* words: 0 *)
module Range = struct
  let rec upto i last () = if i > last then Seq.Nil else Seq.Cons (i, upto (i + 1) last)
end

let () =
  Probe.measure (fun n -> Range.upto 1 n |> Seq.map (fun i -> i * i) |> Seq.filter (fun i -> i land 3 = 0) |> Seq.fold_left ( + ) 0)
