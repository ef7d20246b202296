(* Projections from captured variables are made once, outside the function. *)
(* needs: lift-captures *)
(* once f: field.1\( *)
(* once f+: field.1\( *)
let f (range : int * int) =
  let rec count n = if n > snd range then 0 else 1 + count (n + 1) in
  count 1 + count 0

let () = Probe.show (f (3, 20))
