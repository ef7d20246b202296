(* What a local function captures, and the fields of that, become arguments, so no closure is built. *)
(* needs: lift-captures *)
(* lacks f+: = closure *)
let f (range : int * int) step =
  let rec count n = if n > snd range then 0 else 1 + count (n + step) in
  count (fst range) + count 0

let () = Probe.show (f (3, 20) 2)
