type t

val zero : t
val cents : int -> t
val add : t -> t -> t
val times : int -> t -> t
val percent : int -> t -> t
val compare : t -> t -> int
val to_string : t -> string
