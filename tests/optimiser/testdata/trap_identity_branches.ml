(* A block that several branches need is one block when more than one of them runs. *)
let seen = ref []
let keep pair = seen := pair :: !seen

let[@inline never] in_turn a b =
  let pair = (a, b) in
  if a > 0 then keep pair;
  if b > 0 then keep pair

let[@inline never] round_a_loop a b =
  let pair = (a, b) in
  for i = 1 to 4 do
    if i = a then keep pair else if i = b then keep pair
  done

let[@inline never] through_a_handler a b =
  let pair = (a, b) in
  try if a > 0 then (keep pair; Sys.opaque_identity raise Exit) with Exit -> if b > 0 then keep pair

let check f =
  seen := [];
  f 1 2;
  match !seen with [ a; b ] -> assert (a == b); Probe.show (snd a) | _ -> assert false

let () = List.iter check [ in_turn; round_a_loop; through_a_handler ]
