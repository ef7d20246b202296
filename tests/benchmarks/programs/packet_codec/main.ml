(* A binary wire format: Int64, Int32 and Bytes. *)

let rounds = 300_000

let scramble n =
  let fold n by = Int64.logxor n (Int64.shift_right_logical n by) in
  fold (Int64.mul (fold (Int64.add n 0x9e3779b97f4a7c15L) 30) 0xbf58476d1ce4e5b9L) 27

let () =
  let topics = Array.init 50 (fun i -> "metrics/" ^ Rng.word (i * 31)) in
  let digest = ref 0L and damaged = ref 0 in
  for i = 1 to rounds do
    let id = scramble (Int64.of_int i) in
    let samples = List.init 12 (fun k -> Int64.shift_right id (5 * k)) in
    let packet = { Packet.id; topic = topics.(i mod 50); samples } in
    let bytes = Packet.encode packet in
    if i mod 100 = 0 then Bytes.set bytes 10 '?';
    match Packet.decode bytes with
    | Some copy when copy = packet -> digest := Int64.add !digest (Checksum.fnv1a bytes)
    | _ -> incr damaged
  done;
  Printf.printf "digest %016Lx, %d damaged\n" !digest !damaged
