(** Reads and writes binary fields in turn. *)

type t

val over : Bytes.t -> t
val position : t -> int
val write_varint : t -> int64 -> unit
val read_varint : t -> int64
val write_int64 : t -> int64 -> unit
val read_int64 : t -> int64
val write_string : t -> string -> unit
val read_string : t -> string
