(* Bounds checks that a loop's limits or an earlier test make needless go. *)
(* needs: bounds *)
(* lacks sum: raise *)
(* lacks spaces: raise *)
(* lacks guarded: raise *)
(* has one_over: raise *)
let sum (a : int array) = let s = ref 0 in for i = 0 to Array.length a - 1 do s := !s + a.(i) done; !s
let spaces s = let n = ref 0 in for i = String.length s - 1 downto 0 do if s.[i] = ' ' then incr n done; !n
let guarded (a : int array) i = if i >= 0 && i < Array.length a then a.(i) else 0
let one_over (a : int array) = let s = ref 0 in for i = 0 to Array.length a do s := !s + a.(i) done; !s

let () =
  Probe.show (sum [| 1; 2 |] + sum [||] + spaces "a b c" + spaces "" + guarded [| 4 |] 1 + guarded [| 4 |] (-1));
  Probe.show (try one_over [| 1 |] with Invalid_argument _ -> -1)
