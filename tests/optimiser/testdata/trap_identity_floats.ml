(* A boxed float that goes round a recursive group to where its identity counts is the same box. *)
let[@inline never] rec first cell n (seen : float) = if n = 0 then Atomic.compare_and_set cell seen (seen +. 1.) else second cell (n - 1) seen
and[@inline never] second cell n (seen : float) = if seen < 0. then false else first cell n seen

let () =
  let cell = Atomic.make (Sys.opaque_identity 2. *. 3.) in
  assert (second cell 3 (Atomic.get cell));
  Printf.printf "%g\n" (Atomic.get cell)
