(* Streams within streams, and streams of a program's own type, become loops too. *)
(* needs: streams *)
(* words: 0 *)
module Range = struct
  let rec upto i last () = if i > last then Seq.Nil else Seq.Cons (i, upto (i + 1) last)
  let rec down i = if i = 0 then Seq.empty else fun () -> Seq.Cons (i, down (i - 1))
end

type 'a step = Done | Step of 'a * (unit -> 'a step)

let rec count i last () = if i = last then Done else Step (i, count (i + 1) last)
let rec drain sum next = match next () with Done -> sum | Step (x, next) -> drain (sum + x) next
let sum = Seq.fold_left ( + ) 0
let ( let* ) seq f = Seq.flat_map f seq

let () =
  Probe.measure (fun _ ->
      (let* a = Range.upto 1 40 in
       let* b = Range.upto 1 a in
       Seq.map (fun c -> (a, b, c)) (Range.upto 1 b))
      |> Seq.filter (fun (a, b, c) -> a * a = (b * b) + (c * c))
      |> Seq.length);
  Probe.measure (fun _ -> Range.upto 1 140 |> Seq.map (Range.upto 1) |> Seq.concat |> sum);
  Probe.measure (fun n -> Seq.cycle (Range.down 7) |> Seq.take n |> sum);
  Probe.measure (fun n -> Seq.sorted_merge compare (Range.upto 1 n) (Range.upto 5 n) |> Seq.fold_left (fun h x -> (h * 31) + x) 0);
  Probe.measure (fun n -> Seq.interleave (Range.upto 1 n) (Range.down n) |> Seq.fold_left (fun h x -> (h * 31) + x) 0);
  Probe.measure (fun n -> try Range.upto 1 n |> Seq.map (fun x -> if x = n then raise Exit else x) |> sum with Exit -> 1);
  Probe.measure (fun n -> drain 0 (count 0 n))
