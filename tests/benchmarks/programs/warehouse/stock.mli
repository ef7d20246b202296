type t
type bin = int * int

val create : unit -> t
val receive : t -> Sku.t -> bin -> int -> unit
val ship : t -> customer:string -> Sku.t -> int -> bool
val best_customers : t -> (string * int) list
val occupied_bins : t -> int
