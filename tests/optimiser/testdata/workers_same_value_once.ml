(* An argument that equals a captured variable at only some calls is still told from it. *)
let at_one_site limit n =
  let rec climb bound n = if n > bound then limit else 1 + climb bound (n + 1) in
  climb limit n + climb (limit + 5) n

let at_first limit =
  let rec descend bound = if bound = 0 then limit else bound + descend (bound - 1) in
  descend limit + 1

let escaping limit =
  let rec climb bound n = if n > bound then limit else 1 + climb bound (n + 1) in
  climb limit 0 + Sys.opaque_identity climb 2 0

let () =
  let results = List.map (fun f -> Sys.opaque_identity f 10) [ (fun limit -> at_one_site limit 1); at_first; escaping ] in
  assert (results = [ 45; 66; 34 ]);
  List.iter Probe.show results
