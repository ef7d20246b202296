(* And those of a loop with a handler in it. *)
(* words: 0 *)
let[@inline never] reading i = if i mod 97 = 0 then raise_notrace Not_found else i land 15

let run n =
  let rec go i mean =
    if i > n then mean
    else match reading i with v -> go (i + 1) ((0.9 *. mean) +. float_of_int v) | exception Not_found -> go (i + 1) (mean *. 0.5)
  in
  int_of_float (go 1 0.)

let () = Probe.measure run
