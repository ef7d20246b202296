(* A loop that carries float records may be entered with an immediate, or with a shorter record. *)
type wide = { x : float; y : float; z : float }
type narrow = { only : float }
type _ kind = Nothing : unit kind | Narrow : narrow kind | Wide : wide kind

let[@inline never] rec total : type a. int -> a kind -> a -> float =
 fun n kind v ->
  let size = match kind with Nothing -> 1. | Narrow -> v.only | Wide -> v.x +. v.y +. v.z in
  if n = 0 then size else total (n - 1) Wide { x = size; y = 1.; z = 2. }

let () =
  let totals = [ total 2 Nothing (); total 2 Narrow { only = 5. }; total 0 Wide { x = 1.; y = 2.; z = 4. } ] in
  assert (totals = [ 7.; 11.; 7. ]);
  List.iter (Printf.printf "%g\n") totals
