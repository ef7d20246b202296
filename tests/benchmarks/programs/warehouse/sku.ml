type t = string

let of_int n = "SKU-" ^ string_of_int n
let to_string t = t
let equal = String.equal
let hash = Hashtbl.hash
