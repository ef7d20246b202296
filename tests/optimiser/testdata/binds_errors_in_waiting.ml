(* An error that waits at a join while another check runs allocates nothing. *)
(* needs: unpack *)
(* words: 0 *)
type problem = Too_low of int | Too_high of int * int

let within low high n = if n < low then Error (Too_low n) else if n > high then Error (Too_high (high, n)) else Ok n

let[@inline never] check id =
  match (within 18 20 (id mod 100), within 0 5 (id mod 7)) with
  | Ok a, Ok b -> Ok (a + b)
  | Error e, _ | _, Error e -> Error e

let run n =
  let sum = ref 0 in
  for id = 1 to n do
    match check id with Ok v | Error (Too_low v) -> sum := !sum + v | Error (Too_high (limit, v)) -> sum := !sum + v - limit
  done;
  !sum

let () = Probe.measure run
