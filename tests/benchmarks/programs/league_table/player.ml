type rank = Novice | Club of int | Master of string
type t = { country : string; rank : rank; rating : float; name : string; born : int * int }

let random rng =
  let n = Rng.int rng 1_000_000 in
  let rank = match n mod 5 with 0 -> Novice | 1 -> Master (Rng.word (n mod 3)) | _ -> Club (n mod 9) in
  let rating = Float.round (Rng.float rng 800.) +. 1200. in
  { country = Rng.word (n mod 23); rank; rating; name = Rng.word n; born = (1960 + (n mod 47), 1 + (n mod 12)) }
