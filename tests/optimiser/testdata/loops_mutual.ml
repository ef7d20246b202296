(* Local functions that only tail-call each other need no closure. *)
(* words: 0 *)
let[@inline never] words text =
  let rec between i n = if i = String.length text then n else if text.[i] = ' ' then between (i + 1) n else within i (n + 1)
  and within i n = if i = String.length text then n else if text.[i] = ' ' then between i n else within (i + 1) n in
  between 0 0

let () = Probe.measure (fun n -> let sum = ref 0 in for _ = 1 to n do sum := !sum + words " two words" done; !sum)
