type t

val create : unit -> t
val join : t -> int -> unit
val follow : t -> follower:int -> int -> unit
val post : t -> author:int -> time:int -> string -> unit

(** The latest posts of those whom a member follows. *)
val feed : t -> int -> string list
