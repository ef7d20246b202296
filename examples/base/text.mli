(** Helpers for line-oriented text. *)

val words : string -> string list
(** The runs of characters between blanks. *)

val before : char -> string -> string
(** [before c s] is [s] up to its first [c], or all of [s] if it has none. *)

val pad_left : int -> string -> string
val pad_right : int -> string -> string
