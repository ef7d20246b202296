(** Exact sums of money. The type is abstract, yet other libraries inline its
    arithmetic to single instructions. *)

type t

val zero : t
val add : t -> t -> t
val neg : t -> t
val is_zero : t -> bool

val of_string : string -> (t, string) result
(** Reads an amount with at most two decimals, such as ["-12.5"]. *)

val to_string : t -> string
(** Prints an amount with grouped thousands, such as ["1,200.00"]. *)
