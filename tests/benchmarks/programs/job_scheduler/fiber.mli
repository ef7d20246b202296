(** Cooperative threads on effect handlers. *)

val run : (unit -> unit) -> unit
val spawn : (unit -> unit) -> unit
val yield : unit -> unit

(** [suspend register] sleeps until the function given to [register] is called. *)
val suspend : (('a -> unit) -> unit) -> 'a
