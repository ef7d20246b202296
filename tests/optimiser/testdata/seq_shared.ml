(* Fusing leaves a stream that is used again, or that a loop hands on, as it was. *)
(* lacks twice: apply *)
(* needs: streams *)
let rec upto i last () = if i > last then Seq.Nil else Seq.Cons (i, upto (i + 1) last)

let[@inline never] twice n =
  let calls = ref 0 in
  let squares = Seq.map (fun x -> incr calls; x * x) (upto 1 n) in
  let first = Seq.fold_left ( + ) 0 squares in
  let second = Seq.fold_left max 0 squares in
  first + second + !calls

let[@inline never] skip n =
  let start = Seq.append (upto 1 n) (upto 1 n) in
  let rec go count seq = if count = 0 then seq else match seq () with Seq.Nil -> seq | Seq.Cons (_, rest) -> go (count - 1) rest in
  Bool.to_int (go 0 start == start) + Seq.fold_left ( + ) 0 (go (n + 2) start)

(* Each stream must see the bound of the round that made it, and not that of the round that runs it. *)
let[@inline never] earlier n =
  let total = ref 0 and pending = ref Seq.empty in
  for round = 1 to n do
    let bound = round * round in
    total := Seq.fold_left (fun h x -> (h * 7) + x + bound) !total !pending;
    pending := Seq.map (fun x -> x * bound) (upto 1 bound)
  done;
  !total

let () = List.iter (fun f -> Probe.show (f 5)) [ twice; skip; earlier ]
