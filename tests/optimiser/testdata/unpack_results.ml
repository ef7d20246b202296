(* Tuples, options, results and small records come back from a call in registers. *)
(* needs: unpack-calls imports *)
(* words: 0 *)
module Lib = struct
  type point = { x : float; y : float }

  let[@inline never] divide a b = (a / b, a mod b)
  let[@inline never] half n = if n land 1 = 0 then Some (n / 2) else None
  let[@inline never] checked n = if n mod 3 = 0 then Error (n + 1) else Ok (n - 1)
  let[@inline never] at n = { x = float_of_int n; y = float_of_int (n * 2) }
end

let run n =
  let sum = ref 0 in
  for i = 1 to n do
    let q, r = Lib.divide i 7 and p = Lib.at i in
    sum := !sum + q + r + int_of_float (p.x +. p.y);
    (match Lib.half i with Some h -> sum := !sum + h | None -> ());
    match Lib.checked i with Ok v -> sum := !sum + v | Error e -> sum := !sum - e
  done;
  !sum

let () = Probe.measure run
