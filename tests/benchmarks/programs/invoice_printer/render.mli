val text : Buffer.t -> Invoice.t -> unit
val html : Buffer.t -> Invoice.t -> unit
val log_line : Invoice.t -> string
val pp : Format.formatter -> Invoice.t -> unit
