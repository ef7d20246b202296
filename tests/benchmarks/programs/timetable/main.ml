(* Validation and backtracking search, both driven by exceptions. *)

let rounds = 4000

let line rng i =
  let teacher = if Rng.int rng 12 = 0 then "tbd" else string_of_int (Rng.int rng 5) in
  String.concat "," [ Rng.word i; teacher; string_of_int (10 + Rng.int rng 60) ]

let () =
  let rng = Rng.create 13 in
  let solved = ref 0 and failed = ref 0 and malformed = ref 0 and terms = ref 0 in
  let read line = try Some (Request.parse line) with Request.Malformed _ -> incr malformed; None in
  for _ = 1 to rounds do
    let requests = List.filter_map read (List.init 14 (line rng)) in
    let solve () = Solver.solve ~effort:5000 requests in
    match Fun.protect ~finally:(fun () -> incr terms) solve with
    | bookings -> solved := !solved + List.length bookings
    | exception (Not_found | Solver.Gave_up) -> incr failed
  done;
  Printf.printf "%d terms: %d bookings, %d failed, %d bad lines\n" !terms !solved !failed !malformed
