(** An inverted index from words to the documents that hold them. *)

type t

val empty : t
val add : id:int -> string -> t -> t
val vocabulary : t -> int

(** The documents that hold every word, best first. *)
val search : t -> string list -> (int * int) list

val complete : t -> string -> string list
