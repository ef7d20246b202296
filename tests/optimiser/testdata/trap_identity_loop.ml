(* A block that is made once and escapes on several turns of a loop is one block. *)
let f n =
  let pair = (n, n + 1) and seen = ref [] in
  for i = 1 to n do
    if i land 3 = 0 then seen := pair :: !seen
  done;
  !seen

let carried n =
  let rec go i p seen = if i = 0 then seen else go (i - 1) (if i = 100 then (snd p, fst p) else p) (if fst p > 0 then p :: seen else seen) in
  go n (n, 1) []

let () = List.iter (fun l -> assert (List.for_all (( == ) (List.hd l)) l); Probe.show (List.length l)) [ f 12; carried 3 ]
