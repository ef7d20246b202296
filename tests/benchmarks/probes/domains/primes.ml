let is_prime n =
  let rec from d = d * d > n || (n mod d <> 0 && from (d + 1)) in
  n >= 2 && from 2

(* Counts in every [shares]th block of a thousand, so that shares cost the same. *)
let count ~blocks ~shares share =
  let found = ref 0 in
  for block = 0 to blocks - 1 do
    if block mod shares = share then
      for n = block * 1000 to (block * 1000) + 999 do
        if is_prime n then incr found
      done
  done;
  !found
