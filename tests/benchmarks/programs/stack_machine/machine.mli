type t

val create : slots:int -> t
val run : t -> Code.instruction array -> unit
val slot : t -> int -> int
val steps : t -> int
