(* A loop that cannot outlast one block has no poll. *)
(* needs: polls *)
(* lacks dot: poll *)
(* lacks find: poll *)
(* lacks bits: poll *)
(* has stride: poll *)
(* has sometimes: poll *)
let dot (a : int array) b n = let s = ref 0 in for i = 0 to n - 1 do s := !s + a.(i) * b.(n - 1 - i) done; !s
let rec find s i = if s.[i] = ' ' then i else find s (i + 2)
let bits n = let s = ref 0 in for i = 0 to 61 do s := !s + (n lsr i) land 1 done; !s
let stride (a : int array) step = let i = ref 0 in while a.(!i) <> 0 do i := !i + step done; !i
let sometimes (a : int array) n = let s = ref 0 in for i = 0 to n do if i < 2 then s := !s + a.(i) done; !s

let () = Probe.show (dot [| 1; 2 |] [| 3; 4 |] 2 + find "ab c " 0 + bits 77 + stride [| 1; 0 |] 1 + sometimes [| 4; 5 |] 9)
