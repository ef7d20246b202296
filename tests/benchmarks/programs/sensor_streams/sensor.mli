type reading

val readings : sensor:int -> minutes:int -> reading Seq.t
val celsius : reading -> float option
val minute : reading -> int
