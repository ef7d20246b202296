(** Seeded test data. [Random] changed its algorithm in OCaml 5, so it would
    give the peers different inputs. *)

type t

val create : int -> t

(** [int t bound] is between 0 and [bound - 1]. *)
val int : t -> int -> int

val float : t -> float -> float
val pick : t -> 'a array -> 'a

(** A pronounceable word, the same for the same number. *)
val word : int -> string
