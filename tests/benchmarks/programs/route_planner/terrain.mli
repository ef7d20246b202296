type t
type place = int * int

val generate : Rng.t -> size:int -> t
val size : t -> int
val iter_neighbours : t -> place -> (place -> cost:int -> unit) -> unit
