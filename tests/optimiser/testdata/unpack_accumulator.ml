(* A record that a loop replaces is built once, at the end. One that it does not replace is still the same record. *)
(* needs: unpack *)
(* words: 0 *)
type range = { low : int; high : int }

let nothing = { low = max_int; high = min_int }

let[@inline never] extent n =
  let found = ref nothing in
  for i = 1 to n do
    found := { low = min !found.low (i mod 977); high = max !found.high (i mod 977) }
  done;
  !found

let () = Probe.show (Bool.to_int (extent 0 == nothing))
let () = Probe.measure (fun n -> (Sys.opaque_identity (extent n)).high)
