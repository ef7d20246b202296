(* A captured variable that is also a specialised argument is passed once. *)
(* needs: lift-captures *)
(* lacks f+: = closure|apply *)
(* has f: call .*@\S+\(v\d+, v\d+(, @\S+)?\) *)
let f limit n =
  let rec climb bound n = if n > bound then limit else 1 + climb bound (n + 1) in
  climb limit n + 1

let () = Probe.show (f 10 1)
