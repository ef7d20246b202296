type t

val of_int : int -> t
val to_string : t -> string
val equal : t -> t -> bool
val hash : t -> int
