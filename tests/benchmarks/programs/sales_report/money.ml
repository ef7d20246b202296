type t = int

let zero = 0
let cents n = n
let add = ( + )
let times = ( * )
let percent p t = t * p / 100
let compare = Int.compare
let to_string t = Printf.sprintf "%d.%02d" (t / 100) (t mod 100)
